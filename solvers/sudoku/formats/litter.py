"""Files that a system or an editor leaves in folders."""


def is_litter(name: str) -> bool:
    return name.startswith("~$") or name.lower() in (".ds_store", "desktop.ini", "thumbs.db")
