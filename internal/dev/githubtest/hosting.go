package githubtest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// hosting is all but the issues: the repositories, Pages, watching and invitations.
type hosting struct {
	private     map[string]bool   // by the name of each repository that exists
	files       map[string]string // as Setup.Files
	actionsOff  map[string]bool
	invited     []time.Time // when each invitation was sent, whatever came of it
	invitations []invitation
	build       build
}

type invitation struct {
	id    int64
	login string
	sent  time.Time
}

type build struct {
	number         int
	commit, status string
	started        time.Time
}

const (
	invitationLife   = 7 * 24 * time.Hour
	dailyInvitations = 50
)

func newHosting(setup Setup) hosting {
	h := hosting{private: map[string]bool{}, files: map[string]string{}, actionsOff: map[string]bool{}}
	for name, text := range setup.Files {
		h.files[name] = text
		if strings.HasPrefix(name, Owner+"/.github/") {
			h.private[Owner+"/.github"] = false
		}
	}
	if !setup.Absent {
		h.private[Repo] = !setup.Public
		if setup.PublicRepo != "" {
			h.private[setup.PublicRepo] = false
		}
	}
	return h
}

// Repository reports whether a repository exists, and whether it is private.
func (s *Server) Repository(name string) (exists, private bool) {
	s.locked(func() { private, exists = s.private[name] })
	return exists, private
}

// Invited has the owner invite people.
func (s *Server) Invited(logins ...string) {
	s.locked(func() {
		for _, login := range logins {
			s.addInvitation(login)
		}
	})
}

func (s *Server) addInvitation(login string) {
	s.lastID++
	s.invitations = append(s.invitations, invitation{s.lastID, login, s.now})
	s.invited = append(s.invited, s.now)
}

// Accept has someone accept their invitation.
func (s *Server) Accept(login string) {
	s.locked(func() {
		if i := s.invitationOf(login); i >= 0 {
			s.invitations = slices.Delete(s.invitations, i, i+1)
			s.setup.Collaborators = append(s.setup.Collaborators, login)
		}
	})
}

func (s *Server) mayAsk(login, path string) bool {
	return login == Owner || slices.Contains(s.setup.Admins, login) || strings.HasPrefix(path, "/user")
}

func (s *Server) routeHosting() {
	s.routes.HandleFunc("GET /users/{login}", s.getAccount)
	s.routes.HandleFunc("POST /user/repos", func(w http.ResponseWriter, r *http.Request) { s.createRepository(w, r, caller(r)) })
	s.routes.HandleFunc("POST /orgs/{org}/repos", func(w http.ResponseWriter, r *http.Request) {
		if r.PathValue("org") == Owner && s.setup.Organization {
			s.createRepository(w, r, Owner)
		} else {
			refuse(w, http.StatusNotFound, "Not Found")
		}
	})
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET %s":                       func(w http.ResponseWriter, r *http.Request) { send(w, r, s.repositoryJSON(repoOf(r))) },
		"GET %s/branches":              s.listBranches,
		"GET %s/contents/{path...}":    s.getContents,
		"PUT %s/contents/{path...}":    s.createFile,
		"PUT %s/actions/permissions":   s.setActions,
		"GET %s/pages":                 s.getPages,
		"POST %s/pages":                s.enablePages,
		"GET %s/pages/builds/latest":   s.getBuild,
		"POST %s/pages/builds":         s.requestBuild,
		"GET %s/subscription":          s.subscription,
		"PUT %s/subscription":          s.subscription,
		"GET %s/subscribers":           s.listWatchers,
		"GET %s/collaborators":         s.listCollaborators,
		"PUT %s/collaborators/{login}": s.invite,
		"GET %s/invitations":           func(w http.ResponseWriter, r *http.Request) { page(s, w, r, s.invitations, s.invitationJSON) },
		"DELETE %s/invitations/{id}":   s.withdraw,
	} {
		s.routes.HandleFunc(fmt.Sprintf(pattern, "/repos/{owner}/{repo}"), func(w http.ResponseWriter, r *http.Request) {
			if _, exists := s.private[repoOf(r)]; exists {
				handler(w, r)
			} else {
				refuse(w, http.StatusNotFound, "Not Found")
			}
		})
	}
}

func (s *Server) accountJSON(login string) string {
	if login == Owner && s.setup.Organization {
		return strings.Replace(s.user(login).json, `"User"`, `"Organization"`, 1)
	}
	return s.user(login).json
}

func (s *Server) getAccount(w http.ResponseWriter, r *http.Request) {
	if login := r.PathValue("login"); slices.Contains(s.setup.Nobody, login) {
		refuse(w, http.StatusNotFound, "Not Found")
	} else {
		send(w, r, profileJSON(&user{json: s.accountJSON(login)}))
	}
}

func (s *Server) repositoryJSON(repo string) string {
	owner, _, _ := strings.Cut(repo, "/")
	text := repositoryJSON(repo, s.accountJSON(owner), s.private[repo])
	if owner != Owner {
		return strings.Replace(text, `"admin":true,"push":true`, `"admin":false,"push":false`, 1)
	}
	return text
}

func (s *Server) createRepository(w http.ResponseWriter, r *http.Request, owner string) {
	var asked struct {
		Name    string
		Private bool
	}
	if !read(w, r, &asked) {
		return
	}
	repo := owner + "/" + asked.Name
	if _, taken := s.private[repo]; taken {
		reply(w, http.StatusUnprocessableEntity, `{"message":"Repository creation failed.",`+
			`"errors":[{"code":"custom","message":"name already exists on this account"}]`+links("documentation_url")+"}")
		return
	}
	s.private[repo] = asked.Private
	reply(w, http.StatusCreated, s.repositoryJSON(repo))
}

func (s *Server) hasPages(repo string) bool {
	return s.setup.PagesBranch != "" && repo == cmp.Or(s.setup.PublicRepo, Repo)
}

func (s *Server) pagesJSON(r *http.Request) string {
	address := cmp.Or(s.setup.PagesURL, "https://"+r.PathValue("owner")+".github.io/"+r.PathValue("repo")+"/")
	kind := "legacy"
	if s.setup.PagesByWorkflow {
		kind = "workflow"
	}
	return fmt.Sprintf(`{"build_type":%q,"status":%q,"cname":null,"custom_404":false,"public":true,"html_url":%s,"source":{"branch":%s,"path":"/"}%s}`,
		kind, cmp.Or(s.build.status, "built"), quote(address), quote(s.setup.PagesBranch), links("url"))
}

func (s *Server) getPages(w http.ResponseWriter, r *http.Request) {
	if s.hasPages(repoOf(r)) {
		send(w, r, s.pagesJSON(r))
	} else {
		refuse(w, http.StatusNotFound, "Not Found")
	}
}

func (s *Server) head() string {
	if s.setup.Head == nil {
		return ""
	}
	return s.setup.Head()
}

func (s *Server) enablePages(w http.ResponseWriter, r *http.Request) {
	var asked struct{ Source struct{ Branch string } }
	switch repo := repoOf(r); {
	case !read(w, r, &asked):
	case s.hasPages(repo):
		refuse(w, http.StatusConflict, "GitHub Pages is already enabled.")
	case s.private[repo] && s.setup.FreePlan:
		refuse(w, http.StatusUnprocessableEntity, "Your current plan does not support GitHub Pages for this repository.")
	case s.head() == "":
		refuse(w, http.StatusUnprocessableEntity, "The branch must exist before GitHub Pages can be built.")
	default:
		s.setup.PagesBranch = asked.Source.Branch
		s.setup.PublicRepo = repo
		reply(w, http.StatusCreated, s.pagesJSON(r))
	}
}

// getBuild shows a build under way once, and then how it ended.
func (s *Server) getBuild(w http.ResponseWriter, r *http.Request) {
	switch head := s.head(); {
	case head == "" || !s.hasPages(repoOf(r)):
		refuse(w, http.StatusNotFound, "Not Found")
		return
	case head != s.build.commit:
		s.build = build{s.build.number + 1, head, "building", s.now}
	case s.build.number <= s.setup.HangsBuilds:
	case s.build.number <= s.setup.FailsBuilds:
		s.build.status = "errored"
	default:
		s.build.status = "built"
	}
	message := map[string]string{"errored": "Page build failed."}[s.build.status]
	send(w, r, fmt.Sprintf(`{"url":"x:%d","status":%q,"commit":%q,"error":{"message":%s},"pusher":null,"duration":1%s}`,
		s.build.number, s.build.status, s.build.commit, nullable(message), fields("created_at updated_at", stamp(s.build.started))))
}

func (s *Server) requestBuild(w http.ResponseWriter, _ *http.Request) {
	s.build.commit = ""
	reply(w, http.StatusCreated, `{"status":"queued"`+links("url")+"}")
}

// subscription is closed to a token without the scope, with the answer that a non-watcher gets.
func (s *Server) subscription(w http.ResponseWriter, r *http.Request) {
	allowed := strings.Contains(s.setup.Scopes, "notifications")
	if allowed && r.Method == http.MethodPut {
		s.setup.Unwatched = false
	}
	if !allowed || s.setup.Unwatched {
		refuse(w, http.StatusNotFound, "Not Found")
		return
	}
	send(w, r, `{"subscribed":true,"ignored":false,"reason":null,"created_at":`+stamp(Start)+links("url repository_url")+"}")
}

func (s *Server) listWatchers(w http.ResponseWriter, r *http.Request) {
	var logins []string
	if !s.setup.Unwatched {
		logins = []string{caller(r)}
	}
	page(s, w, r, logins, s.accountJSON)
}

func (s *Server) listCollaborators(w http.ResponseWriter, r *http.Request) {
	logins := []string{caller(r)}
	if repoOf(r) == Repo {
		logins = append(logins, s.setup.Collaborators...)
	}
	page(s, w, r, logins, func(login string) string {
		return extend(s.user(login).json, fmt.Sprintf(`"role_name":"write","permissions":{"pull":true,"push":true,"admin":%t}`, login == caller(r)))
	})
}

func (s *Server) invitationOf(login string) int {
	return slices.IndexFunc(s.invitations, func(i invitation) bool { return strings.EqualFold(i.login, login) })
}

func (s *Server) invitationJSON(i invitation) string {
	return fmt.Sprintf(`{"id":%d,"repository":%s,"invitee":%s,"inviter":%s,"permissions":"write","created_at":%s,"expired":%t%s}`,
		i.id, s.repositoryJSON(Repo), s.user(i.login).json, s.user(Owner).json, stamp(i.sent), s.now.Sub(i.sent) > invitationLife, links("node_id url html_url"))
}

func (s *Server) invite(w http.ResponseWriter, r *http.Request) {
	switch login := r.PathValue("login"); {
	case slices.Contains(s.setup.Nobody, login):
		refuse(w, http.StatusNotFound, "Not Found")
	case login == Owner:
		invalid(w, "custom")
	case slices.Contains(s.setup.Collaborators, login):
		w.WriteHeader(http.StatusNoContent)
	case len(s.invited) >= dailyInvitations && s.now.Sub(s.invited[len(s.invited)-dailyInvitations]) < 24*time.Hour:
		invalid(w, "custom")
	default:
		if s.invitationOf(login) < 0 {
			s.addInvitation(login)
		}
		reply(w, http.StatusCreated, s.invitationJSON(s.invitations[s.invitationOf(login)]))
	}
}

func (s *Server) withdraw(w http.ResponseWriter, r *http.Request) {
	id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64)
	s.invitations = slices.DeleteFunc(s.invitations, func(i invitation) bool { return i.id == id })
	w.WriteHeader(http.StatusNoContent)
}
