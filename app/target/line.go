package target

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"mcploupe/core/client/oauth"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/secret"
)

var (
	withScheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*://`)
	bareLocal  = regexp.MustCompile(`(?i)^([\w.-]*localhost|127\.0\.0\.1|\[::1\]):\d+(/\S*)?$`)
	assignment = regexp.MustCompile(`^[A-Za-z_]\w*=`)
)

var shellOperators = []string{"&&", "||", "|", ";", ">", "<", "2>&1"}

// AsURL returns text as a URL if it is meant as one. A local one may lack its scheme.
func AsURL(text string) (url string, ok bool) {
	text = strings.TrimSpace(text)
	if bareLocal.MatchString(text) {
		return "http://" + text, true
	}
	if scheme := withScheme.FindString(text); scheme != "" {
		return strings.ToLower(scheme) + text[len(scheme):], true
	}
	return "", false
}

// WithLine returns the target for a pasted URL or command line, with t's other settings.
// Words are split as a shell would, but nothing is expanded except a leading ~.
func (t Target) WithLine(line string) (Target, error) {
	t.URL = ""
	t.Command = ""
	t.Args = nil
	if address, ok := AsURL(line); ok {
		t.URL = address
		return t, nil
	}
	words, err := human.SplitCommandLine(strings.TrimPrefix(strings.TrimSpace(line), "$ "))
	if err != nil {
		return t, fmt.Errorf("the command line has an %s", strings.ToLower(err.Error()))
	}
	for len(words) > 0 && assignment.MatchString(words[0]) {
		prefix := assignment.FindString(words[0])
		t.Env = slices.DeleteFunc(slices.Clone(t.Env), func(pair string) bool { return strings.HasPrefix(pair, prefix) })
		t.Env = append(t.Env, words[0])
		words = words[1:]
	}
	if len(words) == 0 {
		return t, errors.New("enter the command that starts a server, or its URL")
	}
	home, _ := os.UserHomeDir()
	for i, word := range words {
		if slices.Contains(shellOperators, word) && !strings.Contains(line, human.CommandLine(word)) {
			return t, fmt.Errorf("%s needs a shell, but commands run without one: "+
				"set the working directory under Options, or use sh -c '…'", word)
		}
		if home != "" && (word == "~" || isUnderHome(word)) {
			words[i] = home + word[1:]
		}
	}
	t.Command = words[0]
	t.Args = words[1:]
	return t, nil
}

// WithEditedLine is WithLine for an edit of t's own line, which was shown with
// its credentials masked. Those that are still masked are put back, in order.
// Credentials do not follow the line to another origin.
func (t Target) WithEditedLine(line string) (Target, error) {
	next, err := t.WithLine(line)
	if err != nil {
		return t, err
	}
	masker := secret.Masker{AsWritten: true}
	masker.URL(t.URL)
	masker.Words(t.Args)
	if origin(next.URL) != origin(t.URL) {
		next.Header = nil
		next.OAuth = oauth.Client{}
		masker.Found = nil
	}
	masks := strings.Count(next.URL+strings.Join(next.Args, " "), secret.Mask)
	if masks != len(masker.Found) {
		masker.Found = slices.DeleteFunc(masker.Found, isReference) // Masked shows these
	}
	if masks > 0 && masks != len(masker.Found) {
		return t, fmt.Errorf("type the credential again where the line says %s", secret.Mask)
	}
	unmask := func(text *string) {
		parts := strings.Split(*text, secret.Mask)
		for i := range len(parts) - 1 {
			parts[i] = parts[i] + masker.Found[0]
			masker.Found = masker.Found[1:]
		}
		*text = strings.Join(parts, "")
	}
	unmask(&next.URL)
	for i := range next.Args {
		unmask(&next.Args[i])
	}
	return next, nil
}

var originPattern = regexp.MustCompile(`^(\w+://)(?:[^/?#]*@)?([^/?#]*)`)

// origin returns the scheme, host and port of a URL, which may have masks in it.
func origin(url string) string {
	if parts := originPattern.FindStringSubmatch(url); parts != nil {
		return strings.ToLower(parts[1] + parts[2])
	}
	return ""
}

// Line returns the URL or command line as WithLine reads it.
func (t Target) Line() string {
	if t.Command == "" {
		return t.URL
	}
	return human.CommandLine(append([]string{t.Command}, t.Args...)...)
}
