apiVersion: 1
providers:
  - {name: ARI, type: file, options: {path: /etc/dashboards}}
