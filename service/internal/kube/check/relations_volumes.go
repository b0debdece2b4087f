package check

import (
	"slices"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// claimTemplatesOf returns the place where a StatefulSet would have them, given the spec of its pods.
func claimTemplatesOf(pod *place) *place {
	const key = "volumeClaimTemplates"
	if workload := pod.parent.parent; workload != nil {
		return workload.field(key)
	}
	return pod.field(key)
}

// claimedVolumes finds the volumes of a StatefulSet's pods that its claims replace.
func claimedVolumes(pod *place) []*place {
	claims := namesOf(claimTemplatesOf(pod).elements(), "metadata", "name")
	return slices.DeleteFunc(pod.field("volumes").elements(), func(volume *place) bool { return !claims.names[volume.field("name").text()] })
}

// mountsHaveVolumes is for the spec of a pod. In a StatefulSet, its claims count as volumes.
func mountsHaveVolumes(w *walk, pod *place) {
	volumes, claims := pod.field("volumes"), claimTemplatesOf(pod)
	if !w.knows(volumes, claims) {
		return
	}
	ofVolumes, ofClaims := namesOf(volumes.elements(), "name"), namesOf(claims.elements(), "metadata", "name")
	containers := containersOf(pod)
	for _, mount := range slices.Concat(entriesOf(containers, "volumeMounts"), entriesOf(containers, "volumeDevices")) {
		// Nearly every patch has some name in it, so only one that touches the mounts may mend this.
		if name := mount.field("name"); ofVolumes.lacks(name) && ofClaims.lacks(name) && w.knows(mount) {
			w.add(fault.InvalidValue, name, "names no volume of the pod", false)
		}
	}
}

// propagationIsPrivileged is for a container.
func propagationIsPrivileged(w *walk, container *place) {
	if privileged := container.field("securityContext", "privileged"); tree.IsTrue(privileged.value) || !w.knows(privileged) {
		return
	}
	for mount := range container.field("volumeMounts").entries() {
		if propagation := mount.field("mountPropagation"); propagation.text() == "Bidirectional" {
			w.reportf(propagation, "may go both ways only in a privileged container")
		}
	}
}

// projectedPathsDiffer is for a projected volume.
func projectedPathsDiffer(w *walk, volume *place) {
	sources := volume.field("sources").elements()
	var files []*place
	for _, kind := range []string{"secret", "configMap", "downwardAPI"} {
		files = append(files, entriesOf(sources, kind, "items")...)
	}
	w.reportRepeats(fieldOfEach(files, "path"), "repeats the path of another file of the volume")
}

// singlePodModeIsAlone is for the spec of a volume or a claim.
func singlePodModeIsAlone(w *walk, spec *place) {
	const singlePod = "ReadWriteOncePod"
	field := spec.field("accessModes")
	modes := namesOf(field.elements())
	if !modes.isOpen && modes.names[singlePod] && len(modes.names) > 1 {
		w.reportf(field, "may have no other mode beside %s", singlePod)
	}
}
