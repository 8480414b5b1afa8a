# One Postgres server, for the demo. Production runs only roles.sql, on a server of its own.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources: [postgres.yaml]

configMapGenerator:
  - name: postgres
    files: [roles.sql]
