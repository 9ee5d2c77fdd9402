package runs

import (
	"bytes"
	"fmt"
	"strings"

	"mcploupe/app/workspace"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// CheckNotMasked refuses a request that has the mask where a credential was not saved.
func CheckNotMasked(asked workspace.Request) error {
	if strings.Contains(asked.Name, secret.Mask) {
		return fmt.Errorf("the URI has %s in place of a credential that was not saved: enter it again", secret.Mask)
	}
	for _, member := range rawjson.Members(asked.Arguments) {
		if bytes.Contains(member.Value, []byte(secret.Mask)) {
			return fmt.Errorf(`the argument %q has %s in place of a credential that was not saved: enter it again. `+
				`To send that very word, write its [ as \u005b in the JSON tab`, human.Line(member.Name, 100), secret.Mask)
		}
	}
	return nil
}
