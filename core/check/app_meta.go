package check

import (
	"slices"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/appmeta"
)

// resourceKeys are the keys of _meta.ui that belong on a view's resource.
var resourceKeys = []string{"csp", "permissions", "domain", "prefersBorder"}

var kindNames = map[byte]string{'{': "an object", '[': "an array", '"': "a string", 't': "true or false"}

// hasKind reports whether an optional value is present and of a kind. Another kind is a finding.
func hasKind(path string, value rawjson.Value, want byte, at site) bool {
	kind := rawjson.Kind(value)
	if kind == 'f' {
		kind = 't'
	}
	if value != nil && kind != 'n' && kind != want {
		at.add(appMetadata, path+" is "+rawjson.Describe(value)+", not "+kindNames[want]+".")
	}
	return kind == want
}

// checkResourceMeta checks what a view asks of its host.
func checkResourceMeta(resource rawjson.Value, at site) {
	rawMeta := rawjson.Get(resource, "_meta")
	at = at.withEvidence(rawMeta)
	meta := rawjson.Members(rawMeta)
	ui := rawjson.Members(meta.Get("ui"))
	hasKind("_meta.ui", meta.Get("ui"), '{', at)
	hasKind("_meta.ui.domain", ui.Get("domain"), '"', at)
	hasKind("_meta.ui.prefersBorder", ui.Get("prefersBorder"), 't', at)
	for _, key := range resourceKeys {
		if meta.Has(key) && !ui.Has(key) {
			at.add(appIgnored, "_meta."+key+" belongs in _meta.ui.")
		}
	}
	read := appmeta.ReadResource(resource)
	checkCSP(ui.Get("csp"), read.Rejected, at)
	checkPermissions(ui.Get("permissions"), read.Permissions, at)
}

func checkCSP(csp rawjson.Value, rejected []appmeta.Source, at site) {
	hasKind("_meta.ui.csp", csp, '{', at)
	for _, member := range rawjson.Members(csp) {
		path := "_meta.ui.csp." + member.Name
		field := appmeta.Field(member.Name)
		if !slices.Contains(appmeta.Fields, field) {
			at.add(appIgnored, path+" is not connectDomains, resourceDomains, frameDomains or baseUriDomains.")
			continue
		}
		if !hasKind(path, member.Value, '[', at) {
			continue
		}
		for _, source := range rejected {
			if source.Field == field {
				at.add(appCSPSource, path+" has "+string(rawjson.Quote(source.Value))+", which does not name a host.")
			}
		}
	}
}

func checkPermissions(permissions rawjson.Value, known []appmeta.Permission, at site) {
	hasKind("_meta.ui.permissions", permissions, '{', at)
	for _, member := range rawjson.Members(permissions) {
		path := "_meta.ui.permissions." + member.Name
		isKnown := slices.ContainsFunc(known, func(one appmeta.Permission) bool { return one.Key == member.Name })
		if hasKind(path, member.Value, '{', at) && !isKnown {
			at.add(appIgnored, path+" is not camera, microphone, geolocation or clipboardWrite.")
		}
	}
}
