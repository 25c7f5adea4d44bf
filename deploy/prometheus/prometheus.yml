# For Compose, whose DNS gives one address for each replica. The rules need the job names `ktrans` and `triton`.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: ktrans
    dns_sd_configs:
      - { type: A, port: 9100, names: [gateway, orchestrator, keyframes, ocr, translation, style, fusion] }
  - job_name: triton
    dns_sd_configs:
      - { type: A, port: 8002, names: [triton] }
