# Everything in one namespace, harvesting invented data. The passwords below are no secret.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ari-demo

resources:
  - ../../base
  - ../../nats
  - ../../postgres
  - sandbox.yaml

images:
  - {name: ari, newTag: local}

configMapGenerator:
  - name: settings
    behavior: merge
    files: [ari.toml]

secretGenerator:
  - {name: nats-services, literals: [ARI_NATS_PASSWORD=demo-services]}
  - {name: nats-operator, literals: [ARI_NATS_PASSWORD=demo-operator]}
  - {name: nats-admin, literals: [ARI_NATS_PASSWORD=demo-admin]}
  - name: database-writer
    literals: ["ARI_DATABASE_URL=postgresql://ari:demo-writer@postgres:5432/ari"]
  - name: database-reader
    literals: ["ARI_DATABASE_READ_URL=postgresql://ari_reader:demo-reader@postgres:5432/ari"]
  - name: postgres
    literals:
      - POSTGRES_PASSWORD=demo-superuser
      - WRITER_PASSWORD=demo-writer
      - READER_PASSWORD=demo-reader
  - {name: domain, literals: [ARI_DOMAIN_API_KEY=demo-sandbox-key]}
