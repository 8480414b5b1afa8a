# Times are UTC, after a day's budget has come at 00:00. every-job.yaml adds what these share.
apiVersion: batch/v1
kind: CronJob
metadata: {name: backup}
spec:
  schedule: "0 2 * * *"
  jobTemplate:
    spec:
      template:
        metadata:
          labels: {app: backup, role: job}
        spec:
          containers:
            - name: ari
              command:
                - sh
                - -ec
                - |
                  ari backup "/backups/ari-`date -u +%F`.zip"
                  find /backups -maxdepth 1 -name 'ari-*.zip' -mtime +13 -delete
              envFrom:
                - configMapRef: {name: environment}
                - secretRef: {name: nats-services}
                - secretRef: {name: database-reader}
              volumeMounts:
                - {name: backups, mountPath: /backups}
          volumes:
            - {name: backups, persistentVolumeClaim: {claimName: backups}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: daily-report}
spec:
  schedule: "0 3 * * *"
  jobTemplate:
    spec:
      template:
        metadata:
          labels: {app: daily-report, role: job, internet: allowed}
        spec:
          containers:
            - name: ari
              command: [ari, report]
              envFrom:
                - configMapRef: {name: environment}
                - secretRef: {name: nats-services}
                - secretRef: {name: database-reader}
                - secretRef: {name: alerts, optional: true}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: weekly-report}
spec:
  schedule: "10 3 * * 1"
  jobTemplate:
    spec:
      template:
        metadata:
          labels: {app: weekly-report, role: job, internet: allowed}
        spec:
          containers:
            - name: ari
              command: [ari, report, --week]
              envFrom:
                - configMapRef: {name: environment}
                - secretRef: {name: nats-services}
                - secretRef: {name: database-reader}
                - secretRef: {name: alerts, optional: true}
