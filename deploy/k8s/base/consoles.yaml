# Idle pods in which people run the CLI: kubectl exec deploy/operator -- ari status
apiVersion: apps/v1
kind: Deployment
metadata: {name: operator, labels: {role: console}}
spec:
  selector: {matchLabels: {app: operator}}
  template:
    metadata:
      labels: {app: operator, role: console}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: ari
          command: [sleep, infinity]
          envFrom:
            - configMapRef: {name: environment}
            - secretRef: {name: nats-operator}
            - secretRef: {name: database-reader}
          env:
            - {name: ARI_NATS_USER, value: operator}
---
# This one can replace the log, so it runs only while someone has scaled it up.
apiVersion: apps/v1
kind: Deployment
metadata: {name: admin, labels: {role: console}}
spec:
  replicas: 0
  strategy: {type: Recreate}
  selector: {matchLabels: {app: admin}}
  template:
    metadata:
      labels: {app: admin, role: console}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: ari
          command: [sleep, infinity]
          envFrom:
            - configMapRef: {name: environment}
            - secretRef: {name: nats-admin}
            - secretRef: {name: database-reader}
            - secretRef: {name: database-writer}
          env:
            - {name: ARI_NATS_USER, value: admin}
            # A restore stages the new log in its home, which must outlive the pod.
            - {name: ARI_HOME, value: /backups/admin}
            - {name: ARI_EXPORT_DIR, value: /tmp/export}
          volumeMounts:
            - {name: backups, mountPath: /backups}
      volumes:
        - {name: backups, persistentVolumeClaim: {claimName: backups}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: backups}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 20Gi}}
