"""The figures that a page should show, worked out from the sandbox's own listings."""

from datetime import timedelta
from decimal import ROUND_HALF_UP, Decimal
from statistics import mean, median
from unittest.mock import ANY


def rounded(value):
    return int(Decimal(value).quantize(0, ROUND_HALF_UP))


def segment(sales):
    prices = [sale.price for sale in sales if sale.price and not sale.hides_price]
    middle = rounded(median(prices)) if len(prices) >= 3 else None
    return {"sales": len(sales), "priced_sales": len(prices), "median_price": middle}


def expected(listings, today):
    year_ago = today.replace(
        year=today.year - 1, day=min(today.day, 28 if today.month == 2 else 31)
    )
    sales = [x for x in listings if x.stage == "sold" and x.sold_on > year_ago]
    prices = [sale.price for sale in sales if sale.price and not sale.hides_price]
    days = [(x.sold_on - x.listed_on).days for x in sales if x.sold_on >= x.listed_on]
    return {
        "houses": segment([sale for sale in sales if sale.property_type == "house"]),
        "units": segment([sale for sale in sales if sale.property_type != "house"]),
        "sales_by_quarter": ANY,
        "period": {"from": str(year_ago + timedelta(days=1)), "to": str(today), "fixed": False},
        "sales": len(sales),
        "priced_sales": len(prices),
        "total_value": sum(prices) or None,
        "mean_price": rounded(mean(prices)) if len(prices) >= 3 else None,
        "median_price": rounded(median(prices)) if len(prices) >= 3 else None,
        "median_days_on_market": rounded(median(days)) if len(days) >= 3 else None,
        "current_listings": sum(x.stage == "for_sale" for x in listings),
        "current_rentals": sum(x.stage == "for_rent" for x in listings),
    }
