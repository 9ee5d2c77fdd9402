package settings

import (
	"errors"
	"maps"

	"mcploupe/app/target"
	"mcploupe/app/workspace"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/base/vault"
)

// keyringEntry is the secret part of a server's settings.
type keyringEntry struct {
	Target    string            `json:"target,omitzero"`
	Answers   map[string]string `json:"answers,omitempty"`
	Arguments map[string]string `json:"arguments,omitempty"`
}

type loadState uint8

const (
	notLoaded loadState = iota
	loading
	loaded
)

func (s *Server) vaultKey() string { return "server " + s.Folder.ID }

// LoadSecrets reads the server's secrets from the keyring, once. It waits until a server is used,
// since a keyring may ask for a password.
func (s *Server) LoadSecrets() {
	if s.secretsState != notLoaded {
		return
	}
	if !s.HasSecrets {
		s.secretsState = loaded
		return
	}
	s.secretsState = loading
	Read(s, func() (keyringEntry, error) {
		s.savedSecrets = s.store.Vault.Get(s.vaultKey())
		var entry keyringEntry
		err := rawjson.Decode([]byte(s.savedSecrets), &entry)
		return entry, err
	}, func(entry keyringEntry, _ error) {
		s.restoreSecrets(entry) // whatever is missing is asked for on connecting
	})
}

func (s *Server) restoreSecrets(entry keyringEntry) {
	s.secretsState = loaded
	s.secretAnswers = entry.Answers
	if entry.Target != "" && !s.Target.Demo {
		s.Target = s.Server.Target.Target(entry.Target)
	}
	for key, arguments := range entry.Arguments {
		item := s.Items[key]
		item.Arguments = arguments
		s.setItem(key, item)
	}
	if s.unsaved {
		s.store.saveSoon()
	}
	waiting := s.afterLoading
	s.afterLoading = nil
	for _, work := range waiting {
		work()
	}
}

// WhenLoaded runs work now, or as soon as LoadSecrets has finished.
func (s *Server) WhenLoaded(work func()) {
	if s.secretsState == loading {
		s.afterLoading = append(s.afterLoading, work)
		return
	}
	work()
}

// saveSecrets runs on the disk queue. It reports whether there are any secrets.
func (s *Server) saveSecrets(entry keyringEntry) bool {
	text := string(rawjson.MustEncode(entry))
	if text == "{}" {
		text = ""
	}
	if text != s.savedSecrets {
		s.storeSecrets(text)
	}
	return text != ""
}

// storeSecrets runs on the disk queue. It reports a keyring that refuses, but not at every keystroke.
func (s *Server) storeSecrets(text string) {
	s.savedSecrets = text
	err := s.store.Vault.Store(s.vaultKey(), text)
	refused := err != nil && !errors.Is(err, vault.ErrNoKeyring)
	worthReporting := text == "" || !s.keyringRefused
	s.keyringRefused = refused
	if refused && worthReporting {
		s.store.ui.Post(func() { s.store.ui.Report("Could not update the keyring", err) })
	}
}

// moveOutSecrets masks the credentials in each item's arguments, and returns the originals of those that had any.
func moveOutSecrets(items map[string]workspace.Item, known secret.Set) map[string]string {
	originals := map[string]string{}
	for key, item := range items {
		public, _ := WithoutSecrets(item.Arguments, known)
		if public != item.Arguments {
			originals[key] = item.Arguments
			item.Arguments = public
			items[key] = item
		}
	}
	return originals
}

// Variables returns the values that the user gave for the server's variables.
func (s *Server) Variables() map[string]string {
	values := map[string]string{}
	maps.Copy(values, s.Answers)
	maps.Copy(values, s.secretAnswers)
	return values
}

// SetVariable saves the value of a variable: in the keyring if it is secret.
func (s *Server) SetVariable(variable target.Variable, value string) {
	if variable.Secret {
		s.secretAnswers = withEntry(s.secretAnswers, variable.Name, value)
	} else {
		s.Answers = withEntry(s.Answers, variable.Name, value)
	}
	s.Save()
}

// ClearVariables drops the values of all variables, so that the next connection asks for them.
func (s *Server) ClearVariables() {
	s.Answers = nil
	s.secretAnswers = nil
	s.Save()
}

// WithoutSecrets masks the known credentials in arguments, and whatever looks like one. It also returns the latter.
func WithoutSecrets(arguments string, known secret.Set) (public string, found []string) {
	var masker secret.Masker
	masked := masker.JSON([]byte(arguments), secret.ToolArguments)
	return known.Text(string(masked)), masker.Found
}
