package runs

import (
	"mcploupe/internal/base/rawjson"
)

// MaskVariables makes the credentials in variables known to this server too, so that its history masks them.
func (r *Runner) MaskVariables(names []string) {
	for _, name := range names {
		if variable, _ := r.Variables.Get(name); variable.Secret {
			r.settings.Secrets.Add(rawjson.Plain(variable.Value), string(variable.Value))
		}
	}
}
