# A stand-in for Domain's API.
apiVersion: apps/v1
kind: Deployment
metadata: {name: sandbox}
spec:
  selector: {matchLabels: {app: sandbox}}
  template:
    metadata:
      labels: {app: sandbox, role: server}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: sandbox
          image: ari
          command: [ari, sandbox, --host, 0.0.0.0, --port, "8800", --agents, "4"]
          ports:
            - {name: http, containerPort: 8800}
          readinessProbe: {tcpSocket: {port: http}}
          resources:
            requests: {cpu: 10m, memory: 96Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata: {name: sandbox}
spec:
  selector: {app: sandbox}
  ports:
    - {name: http, port: 8800}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: to-sandbox}
spec:
  podSelector: {matchLabels: {internet: allowed}}
  policyTypes: [Egress]
  egress:
    - to: [{podSelector: {matchLabels: {app: sandbox}}}]
      ports: [{port: 8800}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: sandbox}
spec:
  podSelector: {matchLabels: {app: sandbox}}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {matchLabels: {internet: allowed}}}]
      ports: [{port: 8800}]
