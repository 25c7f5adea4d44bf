import shutil
from fnmatch import fnmatch

import pytest

from ktrans.contracts.text import DoubtKind
from ktrans.errors import ModelError
from ktrans.translation.catalogue import hub_models
from tests.translation import tiny_models
from tests.translation.desk import Desk, kinds

QUICKMT, OPUS = "quickmt/quickmt-zh-en", "Helsinki-NLP/opus-mt-zh-en"
SENTENCES = [text for text in tiny_models.CORPUS if "X1" not in text]


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folders = {QUICKMT: tmp_path_factory.mktemp("quickmt"), OPUS: tmp_path_factory.mktemp("marian")}
    tiny_models.train_quickmt(folders[QUICKMT])
    tiny_models.train_marian(folders[OPUS])
    return folders


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """Shared, so that Marian is converted once."""
    return tmp_path_factory.mktemp("cache")


class Hub:
    def __init__(self, downloads):
        self.folders = {}
        self.asked = []
        self._downloads = downloads

    def snapshot_download(self, repository, allow_patterns):
        self.asked.append(repository)
        if repository not in self.folders:
            raise FileNotFoundError(repository)
        (folder := self._downloads / repository).mkdir(parents=True, exist_ok=True)
        for file in self.folders[repository].iterdir():
            if any(fnmatch(file.name, pattern) for pattern in allow_patterns):
                shutil.copy(file, folder)
        return str(folder)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    hub = Hub(tmp_path / "hub")
    monkeypatch.setattr("huggingface_hub.snapshot_download", hub.snapshot_download)
    return hub


def test_the_tiny_models_are_laid_out_as_the_real_ones(published):
    assert {file.name for file in published[QUICKMT].iterdir()} == {
        "config.json",
        "model.bin",
        "source_vocabulary.json",
        "target_vocabulary.json",
        "src.spm.model",
        "tgt.spm.model",
    }
    marian = {"config.json", "model.safetensors", "source.spm", "target.spm", "vocab.json", "tokenizer_config.json"}
    assert marian <= {file.name for file in published[OPUS].iterdir()}


@pytest.mark.parametrize("served", [[QUICKMT, OPUS], [OPUS]])
def test_auto_takes_the_best_model_that_can_be_had(published, hub, cache, tmp_path, served):
    hub.folders = {name: published[name] for name in served}
    desk = Desk(tmp_path, "auto", cache=cache)
    response = desk.slide(SENTENCES, "en")
    assert response.model == served[0]
    assert [t.text for t in response.translations] == [tiny_models.CORPUS[text].rstrip(".") for text in SENTENCES]
    assert desk.texts(["矩陣很簡單"], "en") == ["The matrix is simple"]
    assert desk.texts(["张量很大"], "en", glossary={"张量": "tensor"}) == ["The tensor is large"]


def test_a_model_that_loops_leaves_the_block_as_it_was(published, tmp_path):
    translation = Desk(tmp_path, str(published[QUICKMT])).one(tiny_models.LOOPING, "en")
    assert (translation.text, kinds(translation)) == ("", [DoubtKind.NO_TRANSLATION])


def test_no_model_is_sought_until_the_memory_lacks_a_block_and_then_the_job_stops(hub, tmp_path):
    desk = Desk(tmp_path, "auto", cache=tmp_path)
    assert desk.texts(["模型很大"], "en", memory={"模型很大": "A large model"}) == ["A large model"]
    assert hub.asked == []
    with pytest.raises(ModelError, match=r"no model for Simplified Chinese to English.*--translator.*--memory"):
        desk.one("模型很小", "en")
    assert hub.asked == [QUICKMT, OPUS]


def test_a_stray_character_in_a_drawing_does_not_stop_the_job(hub, tmp_path):
    assert kinds(Desk(tmp_path, "auto", cache=tmp_path).one("口", "en")) == [DoubtKind.NO_TRANSLATION]


def test_a_folder_that_holds_no_model_is_named(published, tmp_path):
    with pytest.raises(ModelError, match="not a quickmt, Marian or T5 model"):
        Desk(tmp_path, str(tmp_path)).one("模型很小", "en")
    broken = shutil.copytree(published[QUICKMT], tmp_path / "broken")
    (broken / "model.bin").write_bytes((broken / "model.bin").read_bytes()[:2000])
    with pytest.raises(ModelError, match="broken cannot be loaded"):
        Desk(tmp_path, str(broken)).one("模型很小", "en")


def test_t5_comes_last_and_only_for_its_own_pairs():
    assert hub_models("en", "de")[-1] == "google-t5/t5-small"
    assert hub_models("en", "zh-Hant") == ["quickmt/quickmt-en-zh", "Helsinki-NLP/opus-mt-en-zh"]
