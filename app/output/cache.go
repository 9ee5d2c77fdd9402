package output

import (
	"strings"
	"time"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// CacheHint describes a result's cache lifetime and scope, or
// returns "". Results are never cached, since an inspector shows what the server says now.
func CacheHint(result rawjson.Object) string {
	var milliseconds float64
	if rawjson.Decode(result.Get("ttlMs"), &milliseconds) != nil || milliseconds <= 0 {
		return ""
	}
	fresh := time.Duration(min(milliseconds, 1e12)) * time.Millisecond
	return strings.TrimSuffix("fresh for "+fresh.String()+", "+human.Line(result.Text("cacheScope"), 20), ", ")
}
