"""The linter keeps the layers apart. This keeps the modules within them free of circles."""

from graphlib import TopologicalSorter

import grimp

PACKAGES = ("sagwan", "ops", "gateway", "actors", "persistence", "rules", "events")


def test_no_module_imports_itself_through_others_not_even_for_types():
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {
        # A package may gather its own modules, which import from it in turn.
        module: {
            other
            for other in graph.find_modules_directly_imported_by(module)
            if not module.startswith(f"{other}.")
        }
        for module in graph.modules
    }
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)
