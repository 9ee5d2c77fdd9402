package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mcploupe/app/form"
	"mcploupe/internal/base/files"
	"mcploupe/internal/base/rawjson"
)

// argumentFlags are the arguments of a tool or a prompt.
type argumentFlags struct {
	whole string
	pairs []string
}

func (f *argumentFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.whole, "args", "", "all arguments as a `JSON` object, @FILE, or @- for stdin")
	cmd.Flags().StringArrayVar(&f.pairs, "arg", nil, "one argument as `KEY=VALUE`; repeatable")
}

// read returns the object of --args, and checks the form of each --arg.
func (f *argumentFlags) read(console *console) (rawjson.Value, error) {
	for _, pair := range f.pairs {
		if !strings.Contains(pair, "=") {
			return nil, fmt.Errorf("--arg: %q is not KEY=VALUE", pair)
		}
	}
	return console.readObject("--args", f.whole)
}

// readText is read for arguments that are all strings, with each --arg added.
func (f *argumentFlags) readText(console *console) (rawjson.Value, error) {
	arguments, err := f.read(console)
	if err != nil {
		return nil, err
	}
	return addPairs(arguments, f.pairs, rawjson.Value(`{"additionalProperties":{"type":"string"}}`))
}

// readObject reads the value of a flag that takes a JSON object.
func (c *console) readObject(flag, value string) (rawjson.Value, error) {
	text := []byte(value)
	var err error
	if path, isFile := strings.CutPrefix(value, "@"); path == "-" && isFile {
		text, err = files.ReadStdin(c.stdin)
	} else if isFile {
		text, err = files.Read(path, files.MaxBytes)
		flag += " " + path
	}
	var object rawjson.Value
	if err == nil {
		object, err = form.ParseObject(string(text))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return object, nil
}

func addPairs(arguments rawjson.Value, pairs []string, inputSchema rawjson.Value) (rawjson.Value, error) {
	object := rawjson.Members(arguments)
	fields := form.New(inputSchema)
	var given rawjson.Object
	for _, pair := range pairs {
		name, text, _ := strings.Cut(pair, "=")
		value, err := fields.Argument(name, text, given.Get(name))
		if err != nil {
			return nil, err
		}
		object = object.With(name, value)
		given = given.With(name, value)
	}
	return object.Raw(), nil
}
