# The exporter writes the export and the site to a volume, which nginx serves from beside it.
apiVersion: apps/v1
kind: Deployment
metadata: {name: exporter, labels: {role: service}}
spec:
  strategy: {type: Recreate} # The volume attaches to one node at a time.
  selector: {matchLabels: {app: exporter}}
  template:
    metadata:
      labels: {app: exporter, role: service, internet: allowed}
    spec:
      containers:
        - name: ari
          command: [ari, serve, exporter]
          envFrom:
            - configMapRef: {name: environment}
            - secretRef: {name: nats-services}
            - secretRef: {name: database-reader}
            - secretRef: {name: delivery, optional: true}
          env:
            - {name: ARI_EXPORT_DIR, value: /export}
            - {name: ARI_SITE_DIR, value: /export/site}
            # A large build starts this many processes, and not one for each core of the node.
            - {name: POLARS_MAX_THREADS, value: "4"}
          volumeMounts:
            - {name: export, mountPath: /export}
        - name: nginx
          image: nginx:1.30-alpine
          command: [nginx, -e, stderr, -c, /etc/export/nginx.conf]
          ports:
            - {name: files, containerPort: 8080}
          livenessProbe: {tcpSocket: {port: files}}
          resources:
            requests: {cpu: 10m, memory: 16Mi}
            limits: {memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: export, mountPath: /export, readOnly: true}
            - {name: nginx, mountPath: /etc/export}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: export, persistentVolumeClaim: {claimName: export}}
        - {name: nginx, configMap: {name: nginx}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: export}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 10Gi}}
---
apiVersion: v1
kind: Service
metadata: {name: export}
spec:
  selector: {app: exporter}
  # The last export is still good while the exporter waits for a server.
  publishNotReadyAddresses: true
  ports:
    - {name: http, port: 80, targetPort: files}
