from tests.training.conftest import corpus, ktrans

__all__ = ["corpus", "ktrans"]
