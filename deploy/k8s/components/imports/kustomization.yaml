# Gives processor the volume claim `imports`, which you create, read-only at /imports.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - path: processor.yaml
