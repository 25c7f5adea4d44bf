"""The README's picture: `python -m lectures.dense docs/images/before-and-after.png`. It needs Chromium and KaTeX."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

from ktrans.training.slides.draw import ARGUMENTS
from lectures.filming import write_memory

SIZE = (1280, 720)
MEMORY = {
    "梯度下降与学习率": "Gradient descent and the learning rate",
    "每一步都沿负梯度方向更新参数{1}，直到损失{2}不再下降。": (
        "Each step moves {1} along the <1>negative gradient</1>, until the loss {2} stops falling."
    ),
    "步长不超过{1}时，算法一定收敛。": "It always converges if the step is at most {1}.",
    "步长太大，损失会来回振荡": "Too large a step makes the loss oscillate",
    "步长太小，训练会非常缓慢": "Too small a step makes training very slow",
    "每轮开始前先调用zero_grad()清空梯度。": "Call zero_grad() before each round to clear the gradients.",
    "批量越大，效果越好": "Larger batches always work better",
    "方法": "Method",
    "学习率": "Learning rate",
    "内存": "Memory",
    "随机梯度": "Stochastic",
    "动量法": "Momentum",
    "自适应": "Adaptive",
    "最少": "Least",
    "中等": "Medium",
    "最多": "Most",
    "前向传播": "Forward pass",
    "计算损失": "Compute the loss",
    "反向传播": "Backward pass",
    "更新参数": "Update parameters",
    "机器学习导论": "Introduction to Machine Learning",
}


def main(output: Path) -> None:
    with TemporaryDirectory() as name, sync_playwright() as playwright:
        folder, program = Path(name), shutil.which(os.environ.get("CHROMIUM", "chromium"))
        browser = playwright.chromium.launch(executable_path=program, args=ARGUMENTS)
        page = browser.new_page(viewport={"width": SIZE[0], "height": SIZE[1]}, device_scale_factor=1.5)
        page.goto(Path(__file__).resolve().with_suffix(".html").as_uri())
        page.screenshot(path=folder / "slide.png")
        write_memory(folder / "memory.tsv", MEMORY, "zh", "en")
        arguments = ["translate", "slide.png", "--to", "en", "--memory", "memory.tsv", "--translator", "none"]
        subprocess.run([Path(sys.executable).absolute().with_name("ktrans"), *arguments], cwd=folder, check=True)
        sheet = Image.new("RGB", (2 * SIZE[0] + 8, SIZE[1] + 4))
        for at, file in enumerate(("slide.png", "slide.en.png")):
            panel = Image.open(folder / file).convert("RGB").resize(SIZE, Image.Resampling.LANCZOS)
            sheet.paste(ImageOps.expand(panel, 2, "#bbb"), (at * (SIZE[0] + 4), 0))
    sheet.save(output, optimize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
