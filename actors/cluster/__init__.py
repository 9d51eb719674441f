"""Several nodes on one store. A single server imports none of this.

The database says which node owns which partition, and refuses the writes of any other. The bus
only carries messages, and any of them may be lost, late or repeated.
"""
