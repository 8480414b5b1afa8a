apiVersion: apps/v1
kind: Deployment
metadata: {name: every-service}
spec:
  template:
    spec:
      # A service takes up to 30 s to record the calls in flight. One cut short is paid for twice.
      terminationGracePeriodSeconds: 40
      containers:
        - name: ari
          env:
            - {name: ARI_HEALTH_HOST, value: 0.0.0.0}
            - {name: ARI_HEALTH_PORT, value: "8701"}
          ports:
            - {name: health, containerPort: 8701}
          startupProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            timeoutSeconds: 5
