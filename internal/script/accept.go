package script

import (
	"context"
	"fmt"
	"strings"

	"github.com/aqsh-db/aqsh/internal/script/subst"
	"github.com/aqsh-db/aqsh/internal/script/words"
	"github.com/aqsh-db/aqsh/internal/value"
)

// question is an ACCEPT command.
type question struct {
	name, written string
	prompt        string
	fallback      *string
	kind          *value.Type
	hidden        bool
}

func parseAccept(args *words.Reader) (q question, ok bool) {
	name, _ := args.Next()
	q = question{name: name.Upper(), written: name.Text, prompt: "Enter value for " + strings.ToLower(name.Text) + ": ", kind: value.Any}
	ok = subst.ValidName(q.name)
	for ok && !args.Done() {
		var w words.Word
		switch {
		case args.Take("NUMber", "BINARY_FLOAT", "BINARY_DOUBLE"):
			q.kind = value.NumberType
		case args.Take("CHAR", "DATE"):
		case args.Take("HIDE"):
			q.hidden = true
		case args.Take("NOPRompt"):
			q.prompt = ""
		case args.Take("FORmat"):
			_, ok = args.Next()
		case args.Take("DEFault"):
			w, ok = args.Next()
			q.fallback = &w.Text
		case args.Take("PROMPT"):
			w, ok = args.Next()
			q.prompt = w.Text
		default:
			ok = false
		}
	}
	return q, ok
}

// acceptCommand asks for a value that --define has not given. Without a
// terminal it makes do with the default, or with the value there is.
func (r *Runner) acceptCommand(ctx context.Context, c call) error {
	q, ok := parseAccept(c.args)
	if !ok {
		return c.usage()
	}
	answer, defined := r.defines[q.name]
	switch given, isGiven := r.given(q.name); {
	case isGiven:
		answer = given
	case r.cfg.Ask != nil:
		var err error
		if answer, err = r.askUntilValid(ctx, q); err != nil {
			return err
		}
	case q.fallback != nil:
		answer = *q.fallback
	case !defined:
		return undefinedError(q.written)
	}
	r.defines[q.name] = answer
	return nil
}

func (r *Runner) askUntilValid(ctx context.Context, q question) (string, error) {
	for {
		answer, err := r.cfg.Ask(ctx, q.prompt, q.hidden)
		if err != nil {
			return "", err
		}
		if answer == "" && q.fallback != nil {
			return *q.fallback, nil
		}
		if _, err := q.kind.Convert(value.String(answer), r.nls()); err == nil {
			return answer, nil
		}
		r.out.print(fmt.Sprintf("SP2-0425: %q is not a valid NUMBER\n", answer))
	}
}

func (r *Runner) given(name string) (string, bool) {
	for key, text := range r.cfg.Defines {
		if strings.ToUpper(key) == name {
			return text, true
		}
	}
	return "", false
}
