# Nothing passes but DNS and what another policy allows.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: default}
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: to-servers}
spec:
  podSelector:
    matchExpressions: [{key: role, operator: In, values: [service, console, job]}]
  policyTypes: [Egress]
  egress:
    - to: [{podSelector: {matchLabels: {app: nats}}}]
      ports: [{port: 4222}]
    - ports: [{port: 5432}] # Postgres, wherever it is
    - to: [{namespaceSelector: {matchLabels: {ari-access: allowed}}}]
      ports: [{port: 4318}] # OTLP
---
# Domain, the model, the portals, the bucket, the webhook and mail, at public addresses only.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: to-internet}
spec:
  podSelector: {matchLabels: {internet: allowed}}
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock: {cidr: "2000::/3"}
      ports: [{port: 80}, {port: 443}, {port: 465}, {port: 587}]
---
# For Prometheus, an ingress controller or the site's build.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: from-readers}
spec:
  podSelector:
    matchExpressions: [{key: app, operator: In, values: [monitor, exporter]}]
  policyTypes: [Ingress]
  ingress:
    - from: [{namespaceSelector: {matchLabels: {ari-access: allowed}}}]
      ports: [{port: 8700}, {port: 8080}]
