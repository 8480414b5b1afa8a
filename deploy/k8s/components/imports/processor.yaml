apiVersion: apps/v1
kind: Deployment
metadata: {name: processor}
spec:
  template:
    spec:
      containers:
        - name: ari
          # An import takes up to 1 GB, and the process that parses a workbook up to 800 MB more.
          resources:
            requests: {memory: 1Gi}
            limits: {memory: 3Gi}
          volumeMounts:
            - {name: imports, mountPath: /imports, readOnly: true}
      volumes:
        - {name: imports, persistentVolumeClaim: {claimName: imports, readOnly: true}}
