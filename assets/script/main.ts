document.documentElement.dataset.cg = SITE_URL + " " + REPO_URL;
