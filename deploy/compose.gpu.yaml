# Adds Triton, and puts translation on the same GPU: docker compose -f compose.yaml -f compose.gpu.yaml up
x-gpu: &gpu
  resources:
    reservations:
      devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

services:
  repository:
    image: ktrans-cpu:0.1.0
    build: { context: .., dockerfile: deploy/cpu.Dockerfile }
    entrypoint: [python, -m, ktrans.inference.repository, /models]
    volumes: ["repository:/models"]

  triton:
    image: nvcr.io/nvidia/tritonserver:24.10-py3
    command: [tritonserver, --model-repository=/models, --grpc-max-connection-age=60000]
    restart: unless-stopped
    deploy: *gpu
    volumes: ["repository:/models:ro", /tmp]
    depends_on:
      repository: { condition: service_completed_successfully }

  ocr:
    environment:
      KTRANS_TRITON: triton:8001

  style:
    environment:
      KTRANS_TRITON: triton:8001

  translation:
    image: ktrans-gpu:0.1.0
    build: { dockerfile: deploy/gpu.Dockerfile }
    deploy: *gpu
    environment:
      KTRANS_DEVICE: cuda

volumes:
  repository:
