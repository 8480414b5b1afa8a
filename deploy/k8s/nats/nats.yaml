apiVersion: apps/v1
kind: StatefulSet
metadata: {name: nats}
spec:
  serviceName: nats
  replicas: 1
  podManagementPolicy: Parallel # No node of a cluster is healthy until most are up.
  selector: {matchLabels: {app: nats}}
  template:
    metadata:
      labels: {app: nats, role: server}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: nats
          image: nats:2.15-alpine
          command: [nats-server, --name, $(POD), --config, /etc/nats/nats.conf]
          env:
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - name: OPERATOR
              valueFrom: {secretKeyRef: {name: nats-operator, key: ARI_NATS_PASSWORD}}
            - name: SERVICES
              valueFrom: {secretKeyRef: {name: nats-services, key: ARI_NATS_PASSWORD}}
            - name: ADMIN
              valueFrom: {secretKeyRef: {name: nats-admin, key: ARI_NATS_PASSWORD}}
            # nats-server parses a variable's value: unquoted, 12e4ab would be a malformed number.
            - {name: OPERATOR_PASSWORD, value: "'$(OPERATOR)'"}
            - {name: SERVICES_PASSWORD, value: "'$(SERVICES)'"}
            - {name: ADMIN_PASSWORD, value: "'$(ADMIN)'"}
          ports:
            - {name: client, containerPort: 4222}
            - {name: health, containerPort: 8222}
          # A restarted node catches up before it counts as ready, so a rollout keeps its majority.
          startupProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 180
          livenessProbe:
            httpGet: {path: "/healthz?js-enabled-only=true", port: health}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: "/healthz?js-server-only=true", port: health}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/nats}
            - {name: data, mountPath: /data}
      volumes:
        - {name: config, configMap: {name: nats}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 20Gi}}
---
apiVersion: v1
kind: Service
metadata: {name: nats}
spec:
  clusterIP: None
  selector: {app: nats}
  publishNotReadyAddresses: true # Nodes must find each other to become ready.
  ports:
    - {name: client, port: 4222}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: nats}
spec:
  selector: {matchLabels: {app: nats}}
  maxUnavailable: 1
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: nats}
spec:
  podSelector: {matchLabels: {app: nats}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchExpressions: [{key: role, operator: In, values: [service, console, job]}]
      ports: [{port: 4222}]
    - from: [{podSelector: {matchLabels: {app: nats}}}]
      ports: [{port: 6222}]
  egress:
    - to: [{podSelector: {matchLabels: {app: nats}}}]
      ports: [{port: 6222}]
