# What sets each service apart. every-pod.yaml and every-service.yaml add what they share, and
# the exporter is in export.yaml.
apiVersion: apps/v1
kind: Deployment
metadata: {name: quota, labels: {role: service}}
spec:
  selector: {matchLabels: {app: quota}}
  template:
    metadata:
      labels: {app: quota, role: service}
    spec:
      containers:
        - name: ari
          command: [ari, serve, quota]
          envFrom:
            - configMapRef: {name: environment}
            - secretRef: {name: nats-services}
            - secretRef: {name: database-reader}
            # It calls nothing, but keeps a budget for the model only if there is a key.
            - secretRef: {name: model, optional: true}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: loader, labels: {role: service}}
spec:
  selector: {matchLabels: {app: loader}}
  template:
    metadata:
      labels: {app: loader, role: service}
    spec:
      containers:
        - name: ari
          command: [ari, serve, loader]
          envFrom:
            - configMapRef: {name: environment}
            - secretRef: {name: nats-services}
            - secretRef: {name: database-reader}
            - secretRef: {name: database-writer}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: discovery, labels: {role: service}}
spec:
  selector: {matchLabels: {app: discovery}}
  template:
    metadata:
      labels: {app: discovery, role: service, internet: allowed}
    spec:
      containers:
        - name: ari
          command: [ari, serve, discovery]
          envFrom:
            - configMapRef: {name: environment}
            - secretRef: {name: nats-services}
            - secretRef: {name: database-reader}
            - secretRef: {name: domain}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: processor, labels: {role: service}}
spec:
  selector: {matchLabels: {app: processor}}
  template:
    metadata:
      labels: {app: processor, role: service, internet: allowed}
    spec:
      containers:
        - name: ari
          command: [ari, serve, processor]
          envFrom:
            - configMapRef: {name: environment}
            - secretRef: {name: nats-services}
            - secretRef: {name: database-reader}
            - secretRef: {name: domain}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: enricher, labels: {role: service}}
spec:
  selector: {matchLabels: {app: enricher}}
  template:
    metadata:
      labels: {app: enricher, role: service, internet: allowed}
    spec:
      containers:
        - name: ari
          command: [ari, serve, enricher]
          envFrom:
            - configMapRef: {name: environment}
            - secretRef: {name: nats-services}
            - secretRef: {name: database-reader}
            - secretRef: {name: model, optional: true}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: permits, labels: {role: service}}
spec:
  selector: {matchLabels: {app: permits}}
  template:
    metadata:
      labels: {app: permits, role: service, internet: allowed}
    spec:
      containers:
        - name: ari
          command: [ari, serve, permits]
          envFrom:
            - configMapRef: {name: environment}
            - secretRef: {name: nats-services}
            - secretRef: {name: database-reader}
            - secretRef: {name: proxies, optional: true}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: monitor, labels: {role: service}}
spec:
  selector: {matchLabels: {app: monitor}}
  template:
    metadata:
      labels: {app: monitor, role: service, internet: allowed}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8700"}
    spec:
      containers:
        - name: ari
          command: [ari, serve, monitor]
          envFrom:
            - configMapRef: {name: environment}
            - secretRef: {name: nats-services}
            - secretRef: {name: database-reader}
            - secretRef: {name: alerts, optional: true}
          env:
            - {name: ARI_MONITOR_HOST, value: 0.0.0.0}
          ports:
            - {name: dashboard, containerPort: 8700}
---
apiVersion: v1
kind: Service
metadata: {name: monitor}
spec:
  selector: {app: monitor}
  # The dashboard is wanted most when a server is down.
  publishNotReadyAddresses: true
  ports:
    - {name: http, port: 8700, targetPort: dashboard}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: services}
spec:
  selector: {matchLabels: {role: service}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
