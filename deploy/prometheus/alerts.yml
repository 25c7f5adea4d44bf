groups:
  - name: ktrans
    rules:
      - alert: KtransReplicaDown
        expr: up{job=~"ktrans|triton"} == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      # A replica that has gone altogether is no target, so it is never down.
      - alert: KtransServiceMissing
        expr: |
          absent(ktrans_rpc_in_flight{service="ktrans.v1.OrchestratorService"})
          or absent(ktrans_rpc_in_flight{service="ktrans.v1.KeyframesService"})
          or absent(ktrans_rpc_in_flight{service="ktrans.v1.OcrService"})
          or absent(ktrans_rpc_in_flight{service="ktrans.v1.TranslationService"})
          or absent(ktrans_rpc_in_flight{service="ktrans.v1.StyleService"})
          or absent(ktrans_rpc_in_flight{service="ktrans.v1.FusionService"})
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.service }} has no replica. Jobs wait for half an hour, and then fail."

      - alert: KtransCallsFailing
        expr: |
          sum by (service) (rate(ktrans_rpc_seconds_count{code=~"INTERNAL|UNAVAILABLE|DEADLINE_EXCEEDED"}[5m]))
          / sum by (service) (rate(ktrans_rpc_seconds_count[5m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "More than 5% of the calls to {{ $labels.service }} fail."

      - alert: KtransJobsFailing
        expr: |
          sum(increase(ktrans_runs_ended_total{state="failed"}[30m])) >= 3
          and sum(increase(ktrans_runs_ended_total{state="failed"}[30m]))
          / sum(increase(ktrans_runs_ended_total[30m])) > 0.2
        labels: { severity: critical }
        annotations:
          summary: More than a fifth of the jobs fail. GetJob gives each one's cause.

      - alert: KtransQueueStalled
        expr: |
          max(ktrans_jobs{state=~"queued|running"}) > 0
          unless sum(increase(ktrans_checkpoints_total{result="miss"}[15m])) > 0
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: There are jobs, but none has begun a step for half an hour.

      - alert: KtransQueueSlow
        expr: max(ktrans_oldest_queued_seconds) > 6 * 3600
        labels: { severity: warning }
        annotations:
          summary: A job has been queued for six hours. Add replicas.

      - alert: KtransImagesSlow
        expr: |
          histogram_quantile(0.95, sum by (le) (rate(ktrans_rpc_seconds_bucket{method="TranslateImage"}[5m]))) > 10
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One TranslateImage in twenty takes more than 10 s.

      - alert: TritonQueueLong
        expr: |
          sum by (model) (rate(nv_inference_queue_duration_us[5m]))
          / sum by (model) (rate(nv_inference_request_success[5m])) > 1e6
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Requests for {{ $labels.model }} wait more than a second for the GPU."
