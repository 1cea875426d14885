{{- /* Refuses values with which the gateway would not start, or would lose data. It renders nothing. */}}
{{- if not .Values.image }}
  {{- fail "Set `image` to an image that you have built from rolecast's Dockerfile, with its tag." }}
{{- end }}
{{- if not .Values.config }}
  {{- fail "Give the gateway's config with `--set-file config=rolecast.yaml`." }}
{{- end }}
{{- $config := fromYaml .Values.config }}
{{- if $config.Error }}
  {{- fail (printf "`config` must be the text of rolecast.yaml, as `--set-file` gives it: %s" $config.Error) }}
{{- end }}
{{- if ne (toString $config.database) "${DATABASE_URL}" }}
  {{- fail "Write `database: ${DATABASE_URL}` in the config. Its folder is read-only, and no place for a password." }}
{{- end }}
{{- if not (contains "\"client_keys_env\":" (toJson $config)) }}
  {{- fail "A pod listens beyond loopback, so the config needs `client_keys_env`, in `auth` or on an agent." }}
{{- end }}
{{- if not (or .Values.existingSecret .Values.secrets .Values.env) }}
  {{- fail "The gateway needs its keys. Name a Secret in `existingSecret`, or list them in `secrets`." }}
{{- end }}

{{- $address := .Values.secrets.DATABASE_URL | default "" }}
{{- range .Values.env }}
  {{- if eq .name "DATABASE_URL" }}{{ $address = .value | default "from a reference" }}{{ end }}
{{- end }}
{{- if eq .Values.database "sqlite" }}
  {{- if gt (int .Values.replicas) 1 }}
    {{- fail "Several replicas cannot share SQLite. Set `replicas: 1`, or use `database: postgresql`." }}
  {{- end }}
  {{- if $address }}
    {{- fail "With `database: sqlite`, the chart sets DATABASE_URL. Remove yours, or use `database: postgresql`." }}
  {{- end }}
{{- else if hasPrefix "sqlite" $address }}
  {{- fail "Each pod would have its own SQLite file, and lose it. Set `database: sqlite` and `replicas: 1` instead." }}
{{- else if not (or $address .Values.existingSecret) }}
  {{- fail "Add PostgreSQL's address to the secrets as DATABASE_URL, or set `database: sqlite`." }}
{{- end }}

{{- $size := len .Values.config }}
{{- range $name, $content := .Values.files }}
  {{- if or (eq $name "rolecast.yaml") (not (regexMatch "^[\\w-][\\w.-]*$" $name)) }}
    {{- fail (printf "Rename %q in `files`. A name has only letters, digits, '_', '-' and '.', and is not rolecast.yaml." $name) }}
  {{- end }}
  {{- $size = add $size (len $content) }}
{{- end }}
{{- if gt (int $size) 1048576 }}
  {{- fail "The config and `files` exceed a ConfigMap's 1 MiB. Put large files into the image, or on one of `volumes`." }}
{{- end }}
