from tests.training.conftest import corpus, drawn, ktrans

__all__ = ["corpus", "drawn", "ktrans"]
