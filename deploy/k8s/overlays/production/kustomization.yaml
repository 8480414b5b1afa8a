# Three NATS nodes over TLS, and a Postgres of your own. docs/reference/deployment.md lists the Secrets to create.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ari

resources:
  - ../../base
  - ../../nats
  - jobs.yaml

images:
  - {name: ari, newName: registry.example.com/ari, newTag: 0.3.0}

patches:
  - path: nats-cluster.yaml
  - path: every-job.yaml
    target: {kind: CronJob}

configMapGenerator:
  - name: settings
    behavior: merge
    files: [ari.toml]
  - name: catalogs
    behavior: merge
    files: [] # Permit catalogs and suburb lists, up to 1 MiB in all
  - name: environment
    behavior: merge
    literals:
      - ARI_NATS_URL=tls://nats-0.nats:4222,tls://nats-1.nats:4222,tls://nats-2.nats:4222
      - ARI_NATS_CA_FILE=/etc/nats-ca/ca.crt
      - ARI_NATS_REPLICAS=3
      # - OTEL_EXPORTER_OTLP_ENDPOINT=http://collector.monitoring:4318
  - name: nats
    behavior: merge
    files: [cluster.conf]
