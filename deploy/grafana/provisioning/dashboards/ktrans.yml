apiVersion: 1
providers:
  - { name: ktrans, type: file, options: { path: /etc/grafana/dashboards } }
