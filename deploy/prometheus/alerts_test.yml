# promtool test rules deploy/prometheus/alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a restart is no alert, and a replica that stays down is
    interval: 1m
    input_series:
      - { series: 'up{job="ktrans", instance="a"}', values: "1 0 0 1x10" }
      - { series: 'up{job="ktrans", instance="b"}', values: "1 0x12" }
    alert_rule_test:
      - { alertname: KtransReplicaDown, eval_time: 3m, exp_alerts: [] }
      - alertname: KtransReplicaDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, job: ktrans, instance: b }
            exp_annotations: { summary: b does not answer. }

  - name: the service that has no replica is named
    interval: 1m
    input_series:
      - { series: 'ktrans_rpc_in_flight{service="ktrans.v1.OrchestratorService"}', values: "0x30" }
      - { series: 'ktrans_rpc_in_flight{service="ktrans.v1.KeyframesService"}', values: "0x30" }
      - { series: 'ktrans_rpc_in_flight{service="ktrans.v1.OcrService"}', values: "0x10 stale" }
      - { series: 'ktrans_rpc_in_flight{service="ktrans.v1.TranslationService"}', values: "0x30" }
      - { series: 'ktrans_rpc_in_flight{service="ktrans.v1.StyleService"}', values: "0x30" }
      - { series: 'ktrans_rpc_in_flight{service="ktrans.v1.FusionService"}', values: "0x30" }
    alert_rule_test:
      - { alertname: KtransServiceMissing, eval_time: 10m, exp_alerts: [] }
      - alertname: KtransServiceMissing
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: critical, service: ktrans.v1.OcrService }
            exp_annotations:
              summary: ktrans.v1.OcrService has no replica. Jobs wait for half an hour, and then fail.

  - name: a server's errors count, and a caller's do not
    interval: 1m
    input_series:
      - { series: 'ktrans_rpc_seconds_count{service="a", code="OK"}', values: "0+90x30" }
      - { series: 'ktrans_rpc_seconds_count{service="a", code="INTERNAL"}', values: "0+10x30" }
      - { series: 'ktrans_rpc_seconds_count{service="b", code="INTERNAL"}', values: "0x30" }
      - { series: 'ktrans_rpc_seconds_count{service="b", code="NOT_FOUND"}', values: "0+50x30" }
    alert_rule_test:
      - alertname: KtransCallsFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, service: a }
            exp_annotations: { summary: More than 5% of the calls to a fail. }

  - name: one failed job is no alert, and many are
    interval: 1m
    input_series:
      - { series: 'ktrans_runs_ended_total{state="failed"}', values: "0 1x30 1+1x30" }
      - { series: 'ktrans_runs_ended_total{state="done"}', values: "0x30 0+1x30" }
    alert_rule_test:
      - { alertname: KtransJobsFailing, eval_time: 25m, exp_alerts: [] }
      - alertname: KtransJobsFailing
        eval_time: 60m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: More than a fifth of the jobs fail. GetJob gives each one's cause. }

  - name: a queue is stalled only once its steps stop
    interval: 1m
    input_series:
      - { series: 'ktrans_jobs{state="queued"}', values: "200x90" }
      - { series: 'ktrans_checkpoints_total{result="miss"}', values: "0+5x40 200x50" }
    alert_rule_test:
      - { alertname: KtransQueueStalled, eval_time: 40m, exp_alerts: [] }
      - alertname: KtransQueueStalled
        eval_time: 80m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "There are jobs, but none has begun a step for half an hour." }

  - name: a job may wait for six hours
    interval: 5m
    input_series:
      - { series: ktrans_oldest_queued_seconds, values: "0+300x90" }
    alert_rule_test:
      - { alertname: KtransQueueSlow, eval_time: 5h, exp_alerts: [] }
      - alertname: KtransQueueSlow
        eval_time: 7h
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: A job has been queued for six hours. Add replicas. }

  - name: images turn slow
    interval: 1m
    input_series:
      - { series: 'ktrans_rpc_seconds_bucket{method="TranslateImage", le="10"}', values: "0+10x20 200x30" }
      - { series: 'ktrans_rpc_seconds_bucket{method="TranslateImage", le="30"}', values: "0+10x51" }
      - { series: 'ktrans_rpc_seconds_bucket{method="TranslateImage", le="+Inf"}', values: "0+10x51" }
    alert_rule_test:
      - { alertname: KtransImagesSlow, eval_time: 20m, exp_alerts: [] }
      - alertname: KtransImagesSlow
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: One TranslateImage in twenty takes more than 10 s. }

  - name: the network that waits is named
    interval: 1m
    input_series:
      - { series: 'nv_inference_queue_duration_us{model="generator"}', values: "0+20000000x30" }
      - { series: 'nv_inference_request_success{model="generator"}', values: "0+10x30" }
      - { series: 'nv_inference_queue_duration_us{model="face_reader"}', values: "0+20000x30" }
      - { series: 'nv_inference_request_success{model="face_reader"}', values: "0+10x30" }
    alert_rule_test:
      - alertname: TritonQueueLong
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, model: generator }
            exp_annotations: { summary: Requests for generator wait more than a second for the GPU. }
