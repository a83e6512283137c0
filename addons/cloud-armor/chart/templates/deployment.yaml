{{- $identity := .Values.workloadIdentity }}
{{- if and $identity.enabled (not .Values.project) }}
{{- fail "workloadIdentity.enabled needs the value project" }}
{{- end }}
{{- if and $identity.serviceAccount (not $identity.enabled) }}
{{- fail "workloadIdentity.serviceAccount needs workloadIdentity.enabled" }}
{{- end }}
{{- $repository := list (trimSuffix "/" .Values.image.registry) "lictor/cloud-armor" | compact | join "/" }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: lictor-cloud-armor
  namespace: {{ .Release.Namespace }}
  labels:
    app.kubernetes.io/name: lictor-cloud-armor
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      app.kubernetes.io/name: lictor-cloud-armor
  template:
    metadata:
      labels:
        app.kubernetes.io/name: lictor-cloud-armor
    spec:
      serviceAccountName: lictor-cloud-armor
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      containers:
        - name: controller
          image: {{ printf "%s:%s" $repository (default .Chart.AppVersion .Values.image.tag) | quote }}
          env:
            - {name: LICTOR_GOOGLE_PROJECT, value: {{ quote .Values.project }}}
            - {name: LICTOR_GOOGLE_ENDPOINT, value: {{ quote .Values.endpoint }}}
            {{- if $identity.enabled }}
            - {name: LICTOR_WORKLOAD_IDENTITY, value: "true"}
            {{- else }}
            - {name: LICTOR_GOOGLE_KEY_FILE, value: /var/run/secrets/google/key.json}
            {{- end }}
            - {name: LICTOR_RESYNC_SECONDS, value: {{ quote .Values.resyncSeconds }}}
            - {name: LICTOR_BIND_ADDRESS, value: 0.0.0.0}
            - {name: LICTOR_HEALTH_PORT, value: "8080"}
          ports:
            - {name: health, containerPort: 8080}
          startupProbe:
            httpGet: {path: /, port: health}
            periodSeconds: 1
            failureThreshold: 240
          livenessProbe:
            httpGet: {path: /, port: health}
            periodSeconds: 30
            timeoutSeconds: 10
          resources: {{ toJson .Values.resources }}
          securityContext:
            runAsUser: 65534
            runAsGroup: 65534
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if not $identity.enabled }}
            - {name: key, mountPath: /var/run/secrets/google, readOnly: true}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {}}
        {{- if not $identity.enabled }}
        - {name: key, secret: {secretName: {{ quote .Values.keySecret }}}}
        {{- end }}
