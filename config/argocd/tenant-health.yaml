# A patch for Argo CD's own ConfigMap. Do not apply it whole: that would drop the other settings.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.tenantoperator.stakater.com_Tenant: |
    -- Returns a condition only if it describes the current spec.
    local function current(kind)
      for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
        if condition.type == kind and condition.observedGeneration == obj.metadata.generation then
          return condition
        end
      end
      return nil
    end

    local function health(status, condition)
      return { status = status, message = condition.reason .. ": " .. condition.message }
    end

    local ready = current("Ready")
    if ready == nil then
      return { status = "Progressing", message = "Waiting for hostfence to see this generation" }
    end
    if ready.reason == "ReconcileFailed" then
      return health("Progressing", ready)
    end
    if ready.status ~= "True" then
      return health("Degraded", ready)
    end

    -- Violations are in the team's objects. They must not fail the sync of the policy that reveals them.
    local compliant = current("HostsCompliant")
    if compliant ~= nil and compliant.status == "False" then
      return health("Healthy", compliant)
    end
    return health("Healthy", ready)
