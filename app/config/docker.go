package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcploupe/internal/base/human"
)

var (
	// dockerSwitch matches the options of docker run that take no value, including groups such as -it.
	dockerSwitch = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(-[ditPq]+|--(detach|disable-content-trust|init|interactive|no-healthcheck|` +
			`oom-kill-disable|privileged|publish-all|quiet|read-only|rm|sig-proxy|tty|use-api-socket))$`)
	})
	dockerInteractive = regexp.MustCompile(`^(-[ditPq]*i[ditPq]*|--interactive)$`)
)

// dockerOptions returns what stands between run and the image. Publishers often write the whole
// command line as the runtime's arguments, so the words that would come twice are taken out.
func (r *registryEntry) dockerOptions(words, envNames []string) []string {
	var options []string
	seen := map[string]bool{}
	addOnce := func(key string, option ...string) {
		if !seen[key] {
			options = append(options, option...)
		}
		seen[key] = true
	}
	var others []string
	for len(words) > 0 {
		option := nextDockerOption(words)
		words = words[len(option):]
		name, value, _ := strings.Cut(strings.Join(option, "="), "=")
		switch {
		case !strings.HasPrefix(name, "-"):
			others = append(others, option[0])
		case dockerInteractive.MatchString(name):
			addOnce("-i", name) // stdio cannot do without it
		case dockerSwitch().MatchString(name):
			addOnce(name, switchWord(name, value))
		case name == "-e" || name == "--env":
			variable, _, _ := strings.Cut(value, "=")
			addOnce("-e "+variable, option...)
		default:
			options = append(options, option...)
		}
	}
	for _, name := range envNames {
		addOnce("-e "+name, "-e", name)
	}
	// Of the words that are no options, the first after the command is the image.
	others = slices.DeleteFunc(others, func(word string) bool { return word == "docker" || word == "run" })
	if len(others) > 1 {
		const problem = "%d of the runtimeArguments are left out, since they are not options of docker; " +
			"the arguments of %s belong in packageArguments"
		warn(&r.server, fmt.Sprintf(problem, len(others)-1, human.Line(r.text("identifier", "name"), 200)))
	}
	missing := slices.DeleteFunc([]string{"-i", "--rm"}, func(name string) bool { return seen[name] })
	return append(missing, options...)
}

// nextDockerOption returns the first word, with the second if that is its value.
func nextDockerOption(words []string) []string {
	name := words[0]
	if len(words) == 1 || !strings.HasPrefix(name, "-") || strings.Contains(name, "=") {
		return words[:1]
	}
	isBoolean := strings.EqualFold(words[1], "true") || strings.EqualFold(words[1], "false")
	if dockerSwitch().MatchString(name) && !isBoolean {
		return words[:1]
	}
	return words[:2]
}

// switchWord writes a boolean option as one word. As a word of its own, the value would be taken for the package.
func switchWord(name, value string) string {
	if value == "" || strings.EqualFold(value, "true") {
		return name
	}
	return name + "=" + value
}
