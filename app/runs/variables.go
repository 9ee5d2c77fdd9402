package runs

import (
	"net/url"
	"strings"

	"mcploupe/internal/base/rawjson"
)

// MaskVariables makes the credentials in variables known to this server too, so that its history masks them.
func (r *Runner) MaskVariables(names []string) {
	for _, name := range names {
		variable, _ := r.Variables.Get(name)
		if !variable.Secret {
			continue
		}
		text := rawjson.Plain(variable.Value)
		asInURITemplate := strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
		r.settings.Secrets.Add(text, string(variable.Value), asInURITemplate)
	}
}
