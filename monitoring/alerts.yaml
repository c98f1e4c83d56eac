# Prometheus alert rules for sumbucket's /metrics. Gauges from storage are the same on every
# replica, so the rules take their max.
groups:
  - name: sumbucket
    rules:
      - alert: SumbucketDown
        expr: absent(sumbucket_storage_up)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No replica of sumbucket answers a scrape.
      - alert: SumbucketStorageDown
        expr: sumbucket_storage_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Storage does not answer, or is full, so events are refused.
      - alert: SumbucketMailFailing
        expr: max by (job) (sumbucket_mailer_trouble_seconds) > 600
        labels: { severity: critical }
        annotations:
          summary: A mail provider has been failing for {{ $value | humanizeDuration }}.
          description: sumbucket doctor gives its words, and tells whether a spare gets mail through.
      - alert: SumbucketRefusingRequests
        expr: sum by (job) (rate(sumbucket_http_requests_total{code="503"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Callers have been getting 503 for ten minutes.
      - alert: SumbucketQueueLong
        expr: max by (job) (sumbucket_mailer_queue_seconds) > 900
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: At the provider's rate, mail waits {{ $value | humanizeDuration }}.
      - alert: SumbucketDeliveriesFailed
        expr: max by (job) (sumbucket_failed_events - sumbucket_failed_events offset 1h) > 0
        labels: { severity: info }
        annotations:
          summary: "{{ $value }} more events have failed for good in the last hour."
          description: sumbucket failures --since 1h lists them.
      - alert: SumbucketAccountsUnreachable
        expr: max by (job) (sumbucket_unreachable_accounts) > 0
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} accounts have events that wait for an address or a URL."
      - alert: SumbucketHoldForgotten
        expr: max by (job) (sumbucket_hold_seconds) > 3600
        labels: { severity: warning }
        annotations:
          summary: All sending has been held for {{ $value | humanizeDuration }}.
          description: sumbucket hold off releases it.
