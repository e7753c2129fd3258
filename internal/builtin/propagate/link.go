package propagate

import (
	"regexp"
	"strings"
	"sync"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/state"
)

// links are in their creators' schemas, or in PUBLIC.
var links = catalog.Kind[link]{Type: string(ast.KindDatabaseLink)}

// link says how to reach another database. Nothing checks it until it is used.
type link struct {
	DSN      string
	User     string `json:",omitempty"` // empty for the DSN's own
	Password string `json:",omitempty"`
}

// dsnKind says whose trust it takes to use a DSN.
type dsnKind int

const (
	// onMachine is a directory or a store, which is opened with the rights of the
	// process. Whatever is not known to be harmless counts as one.
	onMachine dsnKind = iota

	onNetwork  // a server, which checks the login, and must be an allowed destination
	undialable // Oracle's own descriptor, or nothing
)

var (
	easyConnect = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([\w$#]+/.*@)?(//)?([\w.-]+|\[[[:xdigit:]:.]+\]):\d+/[\w.$-]+$`)
	})
	allowOption = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)[?&]allow`) })
)

func kindOf(dsn string) dsnKind {
	switch {
	case strings.HasPrefix(dsn, "aq://") || easyConnect().MatchString(dsn):
		return onNetwork
	case dsn == "" || strings.HasPrefix(dsn, "("):
		return undialable
	}
	return onMachine
}

// findLink returns a user's link of a name, or else the public one.
func findLink(v *catalog.View, user, name string) (catalog.Def[link], error) {
	for _, schema := range []string{user, catalog.Public} {
		if def, ok := links.Get(v, catalog.Name{Schema: schema, Name: name}); ok {
			return def, nil
		}
	}
	return catalog.Def[link]{}, ora.Errorf(2019,
		"connection description for remote database not found: %s has no database link %s, and there is no public one", user, name)
}

func execute(s *state.Session, stmt ast.Stmt) (command string, handled bool, err error) {
	switch stmt := stmt.(type) {
	case *ast.CreateLink:
		return "CREATE DATABASE LINK", true, createLink(s, stmt)
	case *ast.Drop:
		if stmt.Kind == ast.KindDatabaseLink {
			return "DROP DATABASE LINK", true, dropLink(s, stmt)
		}
	}
	return "", false, nil
}

// linkName returns the name of the user's own link, or of a public one. As in
// Oracle, no statement reaches those of another schema.
func linkName(s *state.Session, name string, public bool) catalog.Name {
	if public {
		return catalog.Name{Schema: catalog.Public, Name: strings.ToUpper(name)}
	}
	return catalog.Name{Schema: s.Auth.User, Name: strings.ToUpper(name)}
}

func createLink(s *state.Session, stmt *ast.CreateLink) error {
	name, l := linkName(s, stmt.Name, stmt.Public), link{strings.TrimSpace(stmt.Using), stmt.User, stmt.Password}
	if err := s.Rights().MayCreate(links.Type, name.Schema); err != nil {
		return err
	}
	if err := mayLinkTo(s, l.DSN); err != nil {
		return err
	}
	_, err := links.Create(s.Ctx, s.Edit(), name, 0, l)
	switch {
	case ora.Code(err) != codeNameTaken:
		return err
	case stmt.IfNotExists:
		return nil
	}
	return ora.Errorf(2011, "duplicate database link name").WithHint("%s exists.", name)
}

// mayLinkTo keeps a link from giving its creator more trust than they have. A
// background session is as distrusted as a remote one, which could have started it.
func mayLinkTo(s *state.Session, dsn string) error {
	denied := ora.Errorf(ora.CodePrivileges, "insufficient privileges")
	switch {
	case allowOption().MatchString(dsn):
		return denied.WithHint("A link's DSN takes no allow options. Those of the process that has the database open apply.")
	case kindOf(dsn) != onMachine:
		return nil
	case s.Remote || s.Background:
		return denied.WithHint("Only a local, foreground session can link to a directory. Use an aq:// DSN.")
	case !s.Rights().HasRole("DBA"):
		return denied.WithHint("USING is a DSN, and this one names a directory. A link to one needs the DBA role.")
	}
	return nil
}

func dropLink(s *state.Session, stmt *ast.Drop) error {
	def, exists := links.Get(s.Catalog(), linkName(s, stmt.Name.Name, stmt.Public))
	switch {
	case !exists && stmt.IfExists:
		return nil
	case !exists:
		return ora.Errorf(2024, "database link not found")
	}
	if err := s.Rights().MayDrop(def.Object); err != nil {
		return err
	}
	return s.Edit().Drop(s.Ctx, def.ID)
}

var passwordSetting = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)password\s*=.*`) })

// host returns the DSN without its login and its options, either of which may
// hold a password. Where it is not clear which part is which, it shows less.
func (l *link) host() string {
	location, options, _ := strings.Cut(l.DSN, "?")
	scheme, rest, isURL := strings.Cut(location, "://")
	if scheme += "://"; !isURL {
		scheme, rest = "", location
	}
	if strings.Contains(options, "@") && !strings.HasPrefix(location, "file:") { // the ? may be in the password
		return scheme
	}
	return scheme + passwordSetting().ReplaceAllString(rest[strings.LastIndexByte(rest, '@')+1:], "")
}
