"""Takes in a studio's saved heroes: `roster` reads the file, and `intake` puts them in a store."""
