package connection

import (
	"cmp"
	"errors"
	"strings"

	"mcploupe/app/imports"
	"mcploupe/app/question"
	"mcploupe/app/target"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// errDeclined ends an attempt to connect because the user declined a question.
var errDeclined = errors.New("the user declined")

// preparation gets approval for an imported server and values for its variables.
// It runs off the UI thread, on copies of the settings.
type preparation struct {
	connection *Connection
	link       *Link
	target     target.Target
	imported   bool
	approved   string
	callsFile  string
	variables  map[string]string
}

func (c *Connection) newPreparation(link *Link) *preparation {
	return &preparation{
		connection: c,
		link:       link,
		target:     c.Settings.Target,
		imported:   c.Settings.Imported,
		approved:   c.Settings.Approved,
		callsFile:  c.Settings.Calls,
		variables:  c.Settings.Variables(),
	}
}

// run returns the target with its variables filled in.
func (p *preparation) run() (target.Target, error) {
	if p.imported && p.target.Origin != nil {
		if err := p.approve(); err != nil {
			return p.target, err
		}
	}
	if origin := p.target.Origin; origin != nil && len(origin.Warnings) > 0 {
		p.link.Post(func() { p.connection.ui.Announce(strings.Join(origin.Warnings, ". ")) })
	}
	for {
		resolved, err := p.target.Resolve(p.variables)
		missing, ok := errors.AsType[*target.MissingError](err)
		if !ok {
			return resolved, err
		}
		if err := p.askFor(missing.Variables); err != nil {
			return p.target, err
		}
	}
}

func (p *preparation) ask(kind question.Kind, asked client.Question) (rawjson.Value, error) {
	answer, err := p.connection.Asker.Ask(p.link.Context, kind, asked)
	if err != nil || answer.Action != schema.ElicitAccept {
		return nil, errDeclined
	}
	return answer.Content, nil
}

// approve reads the server's file again, and asks unless the user has already approved exactly that.
func (p *preparation) approve() error {
	current, readErr := imports.Reread(p.target, p.callsFile)
	if current.Fingerprint() != p.approved {
		file := cmp.Or(current.Origin.File, "pasted JSON")
		reason := "Imported from " + file + ". A command runs with your permissions, and variables come from your environment."
		if p.approved != "" {
			reason = "Its entry in " + file + " has changed since you approved it."
		}
		asked := client.Question{During: reason, Elicitation: schema.Elicitation{Message: imports.Describe(current)}}
		if _, err := p.ask(question.Approval, asked); err != nil {
			return err
		}
	}
	p.target = current
	p.link.Post(func() {
		server := p.connection.Settings
		server.Target = current
		if current.IsPasted() {
			server.Imported = false // there is no file that could change
		} else {
			server.Approved = current.Fingerprint()
		}
		server.Save()
		if readErr != nil {
			p.connection.ui.Announce(human.Line("Using the saved settings: "+readErr.Error(), 300))
		}
	})
	return nil
}

func (p *preparation) askFor(variables []target.Variable) error {
	values, err := p.ask(question.Variables, client.Question{
		During:      "Secrets are stored in the system keyring. Without a keyring they last until you quit.",
		Elicitation: schema.Elicitation{RequestedSchema: variablesSchema(variables)},
	})
	if err != nil {
		return err
	}
	for _, variable := range variables {
		value := rawjson.Plain(rawjson.Members(values).Get(variable.Name))
		p.variables[variable.Name] = value
		p.link.Post(func() { p.connection.Settings.SetVariable(variable, value) })
	}
	return nil
}

func variablesSchema(variables []target.Variable) rawjson.Value {
	var properties rawjson.Object
	var names []rawjson.Value
	for _, variable := range variables {
		property := rawjson.Object{
			{Name: "type", Value: rawjson.Quote("string")},
			{Name: "description", Value: rawjson.Quote(variable.Description)},
		}
		if variable.Secret {
			property = property.With("format", rawjson.Quote("password"))
		}
		if variable.Default != "" {
			property = property.With("default", rawjson.Quote(variable.Default))
		}
		properties = properties.With(variable.Name, property.Raw())
		names = append(names, rawjson.Quote(variable.Name))
	}
	return rawjson.Object{
		{Name: "properties", Value: properties.Raw()},
		{Name: "required", Value: rawjson.Array(names)},
	}.Raw()
}
