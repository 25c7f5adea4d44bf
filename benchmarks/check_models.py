"""Scores translation models on slide fragments, wherever the hub serves them.

The fragments and their references, in check_models.tsv, are model-written.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sacrebleu import corpus_chrf

from ktrans.contracts.translation import Passage, TranslateRequest, Translation
from ktrans.errors import KtransError
from ktrans.settings import Settings
from ktrans.storage.blobs import BlobStore
from ktrans.translation.catalogue import hub_models
from ktrans.translation.service import TranslationService
from ktrans.wording import read_wording

FRAGMENTS = Path(__file__).with_suffix(".tsv")
PAIRS = ["zh:en", "en:zh", "en:de"]
BLOCKS_PER_SLIDE = 10


def translate(spec: str, texts: list[str], source: str, target: str) -> list[Translation]:
    with TemporaryDirectory() as folder:
        service = TranslationService(Settings(translators=[spec]), BlobStore(Path(folder)))
        slides = (texts[start : start + BLOCKS_PER_SLIDE] for start in range(0, len(texts), BLOCKS_PER_SLIDE))
        requests = (TranslateRequest(list(map(Passage, slide)), target, source, spec) for slide in slides)
        return [translation for request in requests for translation in service.translate(request).translations]


def check(spec: str, source: str, target: str, *, show: bool) -> bool:
    """Prints one row. A fragment that is left as it was is scored as its source, which is what a viewer sees."""
    pairs = read_wording(FRAGMENTS, None, target, source).memory
    label = f"{source}:{target}  {spec:<30}"
    try:
        translations = translate(spec, [pair.source for pair in pairs], source, target)
    except KtransError as error:
        print(label, "not run:", error)
        return False
    shown = [translation.text or pair.source for translation, pair in zip(translations, pairs, strict=True)]
    score = corpus_chrf(shown, [[pair.target for pair in pairs]]).score
    kept = sum(not translation.text for translation in translations)
    flagged = sum(bool(translation.text and translation.doubts) for translation in translations)
    print(label, f"chrF {score:.1f}; of {len(pairs)}, {kept} left as they were and {flagged} drawn with a doubt")
    for pair, translation in zip(pairs, translations, strict=True) if show else ():
        print("   ", pair.source, "|", translation.text, *(f"[{doubt.detail}]" for doubt in translation.doubts))
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pair", action="append", choices=[*PAIRS, "de:en"], help="the default is the first three")
    parser.add_argument("--translator", action="append", help="a hub id, folder or URL; the default is all of auto's")
    parser.add_argument("--show", action="store_true", help="print every translation")
    options = parser.parse_args()
    ran = [
        check(spec, source, target, show=options.show)
        for source, target in (pair.split(":") for pair in options.pair or PAIRS)
        for spec in options.translator or hub_models(source, target)
    ]
    if not any(ran):
        sys.exit("no model could be had")


if __name__ == "__main__":
    main()
