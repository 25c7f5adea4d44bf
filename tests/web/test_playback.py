from base64 import b64decode, b64encode

import cv2
import numpy as np

from lectures.filming import film
from lectures.slides import Slide, Text, pointer
from tests.rpc.processes import ktrans

RATE, HOLD = 30, 230
PLAY = """async ([data, times]) => {
  const video = Object.assign(document.createElement('video'), { src: `data:video/mp4;base64,${data}`, muted: true })
  const event = (name) => new Promise((done, fail) => {
    video.addEventListener(name, done, { once: true })
    video.onerror = () => fail(video.error.message)
  })
  await event('loadeddata')
  const canvas = Object.assign(document.createElement('canvas'), { width: video.videoWidth, height: video.videoHeight })
  const pictures = []
  const take = () => {
    canvas.getContext('2d').drawImage(video, 0, 0)
    pictures.push(canvas.toDataURL().split(',')[1])
  }
  for (video.currentTime of times) {
    await event('seeked')
    take()
  }
  video.playbackRate = 16
  await Promise.all([video.play(), event('ended')])
  take()
  return pictures
}"""


def test_spliced_and_joined_output_plays_and_seeks_in_chromium(browser, tmp_path):
    page = Slide([Text("A long still", 20, 50, 24)], size=(320, 180)).picture()
    source = film(tmp_path / "in.mp4", [(pointer(page, 20 + 40 * step, 120), HOLD) for step in range(7)], RATE)
    ktrans("translate", source, "--to=zh", "--translator=none", "-o", tmp_path / "out.mp4")
    steps = [5, 0, 3, 1, 4]
    times = [(step + 0.8) * HOLD / RATE for step in steps]
    with browser.new_context() as context:
        pictures = context.new_page().evaluate(PLAY, [b64encode((tmp_path / "out.mp4").read_bytes()).decode(), times])
    for step, data in zip([*steps, 6], pictures, strict=True):
        picture = cv2.imdecode(np.frombuffer(b64decode(data), np.uint8), cv2.IMREAD_COLOR)
        assert abs(np.flatnonzero((picture[110:, :, 1] < 100).any(axis=0))[0] - (20 + 40 * step)) <= 1
