package script

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/script/source"
	"github.com/aqsh-db/aqsh/internal/script/subst"
	"github.com/aqsh-db/aqsh/internal/script/words"
	"github.com/aqsh-db/aqsh/internal/value"
	"github.com/aqsh-db/aqsh/parser"
)

// maxStatement is the length of the longest statement. It also bounds what
// substitution can add: a few lines that each double a variable would otherwise
// fill the memory.
const maxStatement = 16 << 20

func errTooLong(when string) error {
	return ora.PLSf(123, "program too large: the statement is longer than %d MiB%s", maxStatement>>20, when).At(ora.Pos{Line: 1, Col: 1})
}

// The release of Oracle that aqsh follows, and SQL*Plus's way to write it as a number.
const (
	release       = "23.0.0.0.0"
	releaseNumber = "2300000000"
)

// lookup returns the value of a substitution variable.
func (r *Runner) lookup(name string) (text string, defined bool) {
	if text, ok := r.defines[name]; ok {
		return text, true
	}
	switch name {
	case "_USER":
		return r.User(), true
	case "_DATE":
		text, _ := value.Text(value.Date(time.Now()), r.nls()) // the session checked its format
		return text, true
	case "_CONNECT_IDENTIFIER":
		return r.logon.Identifier, true
	case "_O_RELEASE", "_SQLPLUS_RELEASE":
		return releaseNumber, true
	case "_O_VERSION":
		return "aqsh, following Oracle Database " + release, true
	case "_PRIVILEGE":
		if r.logon.SysDBA {
			return "AS SYSDBA", true
		}
		return "", true
	}
	return "", false
}

// substitute returns text with its references to substitution variables
// replaced, or as it is if that fails. SET VERIFY applies if it is SQL.
//
// SQL*Plus would ask for the "variables" in a comment that mentions R&D and in
// the string 'Tom & Jerry'. Unless they are defined, they are left as written.
func (r *Runner) substitute(ctx context.Context, text *source.Text, verify bool) (*source.Text, error) {
	var edits []source.Edit
	var comments *commentFinder
	added := 0
	for ref := range r.set.activeSyntax().Refs(text.String()) {
		replacement, defined := r.lookup(strings.ToUpper(ref.Name))
		if !defined && ref.Name != "" {
			if comments == nil {
				comments = findComments(text.String())
			}
			if ref.Spaced || comments.cover(ref.Start) {
				continue
			}
			var err error
			if replacement, err = r.askFor(ctx, ref); err != nil {
				return text, asOracle(err).At(text.Pos(ref.Start))
			}
		}
		if added += len(replacement); added > maxStatement {
			return text, errTooLong(" after substitution")
		}
		edits = append(edits, source.Edit{Start: ref.Start, End: ref.End, New: replacement})
	}
	if verify && r.set.verify && len(edits) > 0 {
		r.chat(Redact(verification(text.String(), edits)))
	}
	return text.Rewrite(edits...), nil
}

func (r *Runner) askFor(ctx context.Context, ref subst.Ref) (string, error) {
	if r.cfg.Ask == nil {
		if strings.Trim(ref.Name, "0123456789") == "" {
			return "", undefinedError(ref.Name).WithHint("a script's arguments follow its name, as in @install.sql ARG1 ARG2")
		}
		return "", undefinedError(ref.Name).
			WithHint("if the %c is meant literally, put SET DEFINE OFF before this statement", r.set.syntax.Define)
	}
	answer, err := r.cfg.Ask(ctx, "Enter value for "+strings.ToLower(ref.Name)+": ", false)
	if err == nil && ref.Keep {
		r.defines[strings.ToUpper(ref.Name)] = answer
	}
	return answer, err
}

// undefinedError counts as a SQL error, so that WHENEVER SQLERROR stops a
// script that would otherwise skip the statement.
func undefinedError(name string) *ora.Error {
	return ora.Errorf(codeUnbound, "substitution variable &%s is not defined and there is no terminal to ask; pass --define %[1]s=VALUE", name)
}

// commentFinder answers, for offsets in rising order, whether they are in a comment.
type commentFinder struct{ comments []parser.Token }

func findComments(text string) *commentFinder {
	f := &commentFinder{}
	for token := range parser.Tokens(text) {
		if token.Kind == parser.Comment {
			f.comments = append(f.comments, token)
		}
	}
	return f
}

func (f *commentFinder) cover(offset int) bool {
	for len(f.comments) > 0 && f.comments[0].Offset+len(f.comments[0].Text) <= offset {
		f.comments = f.comments[1:]
	}
	return len(f.comments) > 0 && f.comments[0].Offset <= offset
}

// verification lists each line that edits change, before and after.
func verification(text string, edits []source.Edit) string {
	var b strings.Builder
	start := 0
	for i, line := range strings.Split(text, "\n") {
		end, done := start+len(line), start
		var changed strings.Builder
		for ; len(edits) > 0 && edits[0].Start < end; edits = edits[1:] {
			changed.WriteString(text[done:edits[0].Start] + edits[0].New)
			done = edits[0].End
		}
		if done > start {
			fmt.Fprintf(&b, "old%4d: %s\nnew%4[1]d: %[3]s%s\n", i+1, line, changed.String(), text[done:end])
		}
		start = end + 1
	}
	return b.String()
}

func (r *Runner) defineCommand(_ context.Context, c call) error {
	name, text, assigns := strings.Cut(c.args.Rest(), "=")
	name = strings.ToUpper(strings.TrimSpace(name))
	switch {
	case c.args.Done():
		for _, name := range slices.Sorted(maps.Keys(r.defines)) {
			r.showDefine(name, r.defines[name])
		}
	case !subst.ValidName(name):
		return c.usage()
	case !assigns:
		text, defined := r.lookup(name)
		if !defined {
			return commandError(codeUnbound, 135, "symbol %s is UNDEFINED", strings.ToLower(name))
		}
		r.showDefine(name, text)
	default:
		w, ok := words.New(text).Next() // SQL*Plus, too, takes one word and no more
		if !ok {
			return usageError(137, "DEFINE requires a value following equal sign")
		}
		if first, _ := utf8.DecodeRuneInString(w.Text); !w.Quoted && strings.ContainsRune("‘’“”", first) {
			return ora.Errorf(codeBadCharacter, "invalid character: the curly quote %c does not quote a value; use ' or \"", first)
		}
		r.defines[name] = w.Text
	}
	return nil
}

func (r *Runner) showDefine(name, text string) {
	r.out.print(fmt.Sprintf("DEFINE %-15s = \"%s\" (CHAR)\n", name, text))
}

func (r *Runner) undefineCommand(_ context.Context, c call) error {
	if c.args.Done() {
		return c.usage()
	}
	for !c.args.Done() {
		name, _ := c.args.Next()
		delete(r.defines, name.Upper())
	}
	return nil
}
