# ARI without its servers. An overlay adds those, the Secrets and its own ari.toml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - namespace.yaml
  - services.yaml
  - consoles.yaml
  - export.yaml
  - network.yaml

patches:
  - path: every-pod.yaml
    target: {kind: Deployment}
  - path: every-service.yaml
    target: {kind: Deployment, labelSelector: role=service}

configMapGenerator:
  - name: environment
    literals:
      - ARI_HOME=/tmp/ari
      - ARI_NATS_URL=nats://nats:4222
      - ARI_NATS_USER=services
  - name: settings # /etc/ari/ari.toml
  - name: catalogs # /catalogs
  - name: nginx
    files: [nginx.conf]
