package target

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/about"
)

// Profile is what the client says about itself to one server. The zero value is our default client.
// The fields are those of client.Profile, with JSON held as text so that storing it changes no byte.
type Profile struct {
	// Info may lack the name or the version, unless Exact is set. Ours is then used.
	Info         string          `json:"clientInfo,omitzero"`
	Capabilities string          `json:"capabilities,omitzero"`
	Exact        bool            `json:"exact,omitzero"`
	Meta         string          `json:"meta,omitzero"`
	Revision     schema.Revision `json:"protocolVersion,omitzero"`
	Handshake    bool            `json:"handshake,omitzero"`
}

// ParseProfile reads an exact profile from the params of an initialize request.
func ParseProfile(text string) (Profile, error) {
	if err := rawjson.Check([]byte(text)); err != nil {
		return Profile{}, fmt.Errorf("invalid JSON: %w", err)
	}
	params := rawjson.Members([]byte(text))
	if !params.Has("clientInfo") && !params.Has("capabilities") {
		return Profile{}, errors.New("it must be an object with clientInfo, capabilities and protocolVersion")
	}
	return ExactProfile(params), nil
}

// ExactProfile returns the profile that the params of an initialize request declare.
func ExactProfile(params rawjson.Object) Profile {
	return Profile{
		Info:         string(params.Get("clientInfo")),
		Capabilities: string(params.Get("capabilities")),
		Exact:        true,
		Revision:     schema.Revision(params.Text("protocolVersion")),
	}
}

// InUse reports whether the profile differs from our default client.
func (p Profile) InUse() bool { return p != Profile{} }

// Name returns the client's name, or "" if the profile does not set it.
func (p Profile) Name() string { return rawjson.Members([]byte(p.Info)).Text("name") }

// Version returns the client's version, or "" if the profile does not set it.
func (p Profile) Version() string { return rawjson.Members([]byte(p.Info)).Text("version") }

// Label names the client on one line.
func (p Profile) Label() string {
	fallback := about.Client().Name
	if p.Exact {
		fallback = "an unnamed client"
	}
	name := cmp.Or(p.Name(), fallback)
	return human.Line(strings.TrimSpace(name+" "+p.Version()), 60)
}

// WithInfo returns the profile with a member of clientInfo set, or removed by "". The other members stay.
func (p Profile) WithInfo(member, text string) Profile {
	info := rawjson.Members([]byte(p.Info))
	if info.Text(member) == text {
		return p
	}
	var value rawjson.Value
	if text != "" {
		value = rawjson.Quote(text)
	}
	info = info.With(member, value)
	p.Info = ""
	if len(info) > 0 {
		p.Info = string(info.Raw())
	}
	return p
}

// ForClient returns the profile as a client takes it.
func (p Profile) ForClient() client.Profile {
	if p.Info != "" && !p.Exact {
		own := about.Client()
		p = p.WithInfo("name", cmp.Or(p.Name(), own.Name))
		p = p.WithInfo("version", cmp.Or(p.Version(), own.Version))
	}
	return client.Profile{
		Info:         optionalJSON(p.Info),
		Capabilities: optionalJSON(p.Capabilities),
		Exact:        p.Exact,
		Meta:         optionalJSON(p.Meta),
		Revision:     p.Revision,
		Handshake:    p.Handshake,
	}
}

func optionalJSON(text string) rawjson.Value {
	if text == "" {
		return nil
	}
	return rawjson.Value(text)
}

// checked returns a profile that the user typed without stray white space, or says why it cannot be sent.
func (p Profile) checked() (Profile, error) {
	p.Capabilities = strings.TrimSpace(p.Capabilities)
	p.Meta = strings.TrimSpace(p.Meta)
	return p, p.ForClient().Validate()
}

// words returns the command-line flags that give the profile.
func (p Profile) words() (words []string) {
	add := func(flag, value string) {
		if value != "" {
			words = append(words, flag, value)
		}
	}
	if p.Exact {
		params := rawjson.Object{{Name: "protocolVersion", Value: rawjson.Quote(string(p.Revision))}}
		params = params.With("capabilities", optionalJSON(p.Capabilities)).With("clientInfo", optionalJSON(p.Info))
		add("--profile", string(params.Raw()))
	} else {
		add("--client-name", p.Name())
		add("--client-version", p.Version())
		add("--capabilities", string(rawjson.Compact([]byte(p.Capabilities))))
	}
	add("--meta", string(rawjson.Compact([]byte(p.Meta))))
	return words
}
