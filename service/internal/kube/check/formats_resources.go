package check

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// resourceFormats returns the formats of amounts, and of the names of what they measure.
func resourceFormats() map[string]format {
	const compute = "cpu, memory, ephemeral-storage or hugepages-SIZE"
	return map[string]format{
		"percent":            validated("a whole number, or a percentage such as 25%", validation.IsValidPercent),
		"share":              textFormat("a whole number, or a percentage up to 100%", isShare),
		"quantity-from-zero": quantityFormat("at least 0", func(q resource.Quantity) bool { return q.Sign() >= 0 }),
		"positive-quantity":  quantityFormat("more than 0", func(q resource.Quantity) bool { return q.Sign() > 0 }),
		"unit-of-cpu":        unitFormat("1", "1m"),
		"unit-of-bytes":      unitFormat("1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"),
		"container-resource": textFormat("named "+compute+", or with a domain and /", isContainerResource),
		"resource-field":     textFormat("limits. or requests. before "+compute, isResourceField),
		"quota-resource":     textFormat("named for something that a quota limits, such as requests.cpu, pods or count/jobs.batch", isQuotaResource),
	}
}

// quantityFormat returns a format which any value fits that is no quantity.
func quantityFormat(wanted string, fits func(resource.Quantity) bool) format {
	return format{wanted, func(value *yaml.Node) bool {
		quantity, isRead := quantityOf(value)
		return !isRead || fits(quantity)
	}}
}

// unitFormat returns the format of a divisor, where zero stands for the default.
func unitFormat(units ...string) format {
	return quantityFormat(listOf(units, "or"), func(q resource.Quantity) bool { return q.IsZero() || slices.Contains(units, q.String()) })
}

func isShare(text string) bool {
	const whole = 100
	percent, _ := strconv.Atoi(strings.TrimSuffix(text, "%"))
	return validator(validation.IsValidPercent).accepts(text) && percent <= whole
}

func isHugePages(name string) bool { return strings.HasPrefix(name, "hugepages-") }

func isComputeResource(name string) bool {
	return name == "cpu" || name == "memory" || name == "ephemeral-storage" || isHugePages(name)
}

func isContainerResource(name string) bool { return isComputeResource(name) || hasDomain(name) }

// isExtendedResource reports whether a name is that of a device or the like, which Kubernetes itself does not define.
func isExtendedResource(name string) bool {
	return strings.Contains(name, "/") && !strings.Contains(name, "kubernetes.io/")
}

func isResourceField(text string) bool {
	bound, name, _ := strings.Cut(text, ".")
	return (bound == "limits" || bound == "requests") && isComputeResource(name)
}

func isQuotaResource(name string) bool {
	others := []string{
		"requests.storage", "pods", "services", "services.nodeports", "services.loadbalancers",
		"secrets", "configmaps", "persistentvolumeclaims", "replicationcontrollers", "resourcequotas",
	}
	return isContainerResource(name) || isResourceField(name) || slices.Contains(others, name)
}
