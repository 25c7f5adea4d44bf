"""Knowledge Translator: the same lecture, with its writing in another language."""
